/* Words that differ by one typo, or by a plural ending. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool speller_knows_fn(const char *word, const void *data);

/* Appends copies of what the word was meant to be: itself, another, or two that ran together. */
void speller_mend(const char *word, speller_knows_fn *knows, const void *data, GPtrArray *words);

/* Whether two words are the same but for a plural ending. */
bool same_noun(const char *a, const char *b);

/* Whether one slip of the finger would turn one word into the other. Short words never qualify. */
bool one_typo_apart(const char *a, const char *b);
