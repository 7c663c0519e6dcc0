/* What to show of a source for the unit that was found. */
#pragma once

#include "search/index.h"

/*
 * The unit with as many of its neighbours in the paragraph or list as fit into `words`, as
 * Markdown. A table's row stands alone, and an FAQ's answer is whole unless it is very long.
 * Takes the words that it used off `*words`.
 */
char *excerpt_of(const Index *index, guint32 unit, int *words);

/* Some sentences of a product, in their own order: those listed first, as far as `words` reach. */
char *excerpt_of_product(const Index *index, guint32 product, const GArray *units, int words);
