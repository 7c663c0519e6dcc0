/* Text as a list of words, spelt so that case, accents and apostrophes make no difference. */
#pragma once

#include <glib.h>

/* "Don't e-mail Zoë" gives dont, e, mail, zoe. Reads no further than the first 200 words. */
GStrv words_split(const char *text);

/* Whether a word from words_split() is one like "the" or "please", which has no subject in it. */
gboolean words_is_common(const char *word);
