/*
 * How alike two texts are in their wording: in stems, pairs of stems and runs of letters. The stems
 * make word forms alike, and the runs make a mistyped word resemble the right one.
 */
#pragma once

#include "search/index.h"

typedef GArray Wording;

/* A word counts for more the rarer it is in `index`, which may be NULL. */
Wording *wording_of(const char *const *words, const Index *index);

/* Writes the cosine of each pair of the wordings into a table of `count` rows and columns. */
void wording_compare(Wording *const *wordings, size_t count, float *table);
