/* Tells which of several sets of example phrases a text belongs with, by meaning and by words. */
#pragma once

#include "search/examples.h"

typedef struct labeller Labeller;

/* Takes over the examples, and is NULL if they are. With no encoder it goes by words alone. */
Labeller *labeller_new(Index *examples, const Encoder *encoder);
void labeller_free(Labeller *labeller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labeller, labeller_free)

/*
 * Writes each label's chance; they add up to 1. Returns how like the text the nearest example is:
 * under 0.3 is a faint resemblance, and over 0.7 a close one.
 */
float labeller_judge(const Labeller *labeller, const char *text, float *chances);

/* The same from fewer examples, at a fraction of the cost. */
float labeller_glance(const Labeller *labeller, const char *text, float *chances);
