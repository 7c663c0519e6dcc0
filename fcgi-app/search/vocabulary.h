/*
 * Turns text into a TF-IDF vector of stems, pairs of stems and runs of letters. The stems make
 * word forms alike, and the runs make a mistyped word resemble the right one.
 */
#pragma once

#include <glib.h>

typedef struct vocabulary Vocabulary;

struct feature {
    guint32 id; /* below vocabulary_size() */
    float weight;
};

/* A text, and which of several things it is about. */
struct phrase {
    const char *text;
    guint label;
};

/*
 * Learns the features of the phrases, which must be in order of label. A feature counts for more
 * the fewer labels have it. `vectors` gains each phrase's vector, a GArray of struct feature.
 */
Vocabulary *vocabulary_new(const struct phrase *phrases, size_t count, GPtrArray *vectors);
void vocabulary_free(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

size_t vocabulary_size(const Vocabulary *vocabulary);

/* A text's vector. Its length is 1 if every feature is known, and shorter the more are not. */
GArray *vocabulary_read(const Vocabulary *vocabulary, const char *text);
