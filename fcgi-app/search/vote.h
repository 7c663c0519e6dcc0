/* Lets example phrasings decide which source a query asks for. */
#pragma once

#include "search/query.h"

#define MOST_VOTERS 256

/*
 * Adds to `votes`, which has a place for each source, about 1 for a source whose phrasings the
 * query plainly resembles and about 0 for others. `words` is from query_match_words(). Returns how
 * like the query the nearest phrasing is, up to 1. The time grows with the square of `voters`.
 */
float vote(const Query *query, const Index *index, const float *words, size_t voters, float *votes);
