/* Mends a word that is one slip of the finger away from a known one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct speller Speller;

Speller *speller_new(void);
void speller_free(Speller *speller);

void speller_learn(Speller *speller, const char *word);

/* Appends copies of what the word was meant to be: itself, another, or two that ran together. */
void speller_mend(const Speller *speller, const char *word, GPtrArray *words);

typedef bool speller_knows_fn(const char *word, const void *data);
void speller_mend_by(const char *word, speller_knows_fn *knows, const void *data, GPtrArray *words);
