/* Learns from labelled phrases which label a new text most resembles. */
#pragma once

#include "search/vocabulary.h"

typedef struct classifier Classifier;

/* The phrases must be in order of label. The same phrases always give the same classifier. */
Classifier *classifier_new(const struct phrase *phrases, size_t count, size_t labels);
void classifier_free(Classifier *classifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Classifier, classifier_free)

/* Writes a score for each label: about 0 for no resemblance, and about 1 for a great one. */
void classifier_score(const Classifier *classifier, const char *text, float *scores);

/* Turns scores, in place, into chances that add up to 1. */
void classifier_to_chances(float *scores, size_t labels);
