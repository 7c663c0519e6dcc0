/* Mends a word that is one slip of the finger away from a known one. */
#pragma once

#include <glib.h>

typedef struct speller Speller;

Speller *speller_new(void);
void speller_free(Speller *speller);

void speller_learn(Speller *speller, const char *word);

/* Appends copies of what the word was meant to be: itself, another, or two that ran together. */
void speller_mend(const Speller *speller, const char *word, GPtrArray *words);
