/* The phrases that come with shopdesk, as an index with one source for each label. */
#pragma once

#include "search/encoder.h"

typedef struct index Index;

struct example {
    const char *text;
    guint label;
    bool is_answer; /* it becomes a UNIT_SENTENCE, and not a UNIT_PHRASING */
};

/*
 * The examples must be in order of label. With no encoder the index has no vectors. Encoding takes
 * about 3 ms an example, so the result is kept in the first of the `folders` that can be written,
 * and looked for in all of them. They are ended by NULL.
 */
Index *examples_index(const struct example *examples, size_t count, size_t labels,
                      const Encoder *encoder, const char *const *folders, GError **error);
