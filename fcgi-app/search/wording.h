/*
 * How alike two texts are in their wording: in stems, pairs of stems and runs of letters. The stems
 * make word forms alike, and the runs make a mistyped word resemble the right one.
 */
#pragma once

#include "search/index.h"

/* Appends a wording to an array of features. A word weighs more the rarer it is in `index`, if any.
 */
void wording_add(GArray *features, const char *const *words, const Index *index);

/* Writes the cosine of each pair of the wordings into a table of `count` rows and columns. */
void wording_compare(const struct feature *const *wordings, size_t count, float *table);
