/*
 * Matches tokens against the patterns of data/words/stock-grammar.txt. A pattern is a row of items
 * with spaces between them, and filler between tokens is skipped:
 *
 *     sell       a token of that kind; `word` is any that is no product, number or cause for doubt
 *     'home      that very word, or with underscores that very phrase
 *     <items>    any pattern of that group
 *     a|b        either
 *     a|b?       either, or nothing
 *     a|b*       any number of either
 */
#pragma once

#include "intake/stock/tokens.h"

#define MAX_GRAMMAR_TOKENS 512

/* Places between tokens: place 0 is before the first. */
struct places {
    guint64 bits[MAX_GRAMMAR_TOKENS / 64];
};

void places_add(struct places *places, size_t place);
bool places_have(const struct places *places, size_t place);

/*
 * Where a pattern of the group can end, if it starts at one of the places. The tokens hold no
 * filler, and are fewer than MAX_GRAMMAR_TOKENS.
 */
struct places grammar_match(const GPtrArray *tokens, const char *group, struct places from);
