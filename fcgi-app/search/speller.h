/* Mends a word that is one slip of the finger away from a known one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool speller_knows_fn(const char *word, const void *data);

/* Appends copies of what the word was meant to be: itself, another, or two that ran together. */
void speller_mend(const char *word, speller_knows_fn *knows, const void *data, GPtrArray *words);
