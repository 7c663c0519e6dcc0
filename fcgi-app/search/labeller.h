/* Tells which of several sets of example phrases a text belongs with, by meaning and by words. */
#pragma once

#include "search/encoder.h"

typedef struct labeller Labeller;

struct example {
    const char *text;
    guint label;
};

/*
 * The examples must be in order of label. It borrows the encoder, and with none goes by words
 * alone. Encoding takes about 3 ms an example, so the result is kept in the first of the `folders`
 * that can be written, and looked for in all of them. They are ended by NULL.
 */
Labeller *labeller_new(const struct example *examples, size_t count, size_t labels,
                       const Encoder *encoder, const char *const *folders, GError **error);
void labeller_free(Labeller *labeller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labeller, labeller_free)

/*
 * Writes each label's chance; they add up to 1. Returns how like the text the nearest example is:
 * under 0.3 is a faint resemblance, and over 0.7 a close one.
 */
float labeller_judge(const Labeller *labeller, const char *text, float *chances);
