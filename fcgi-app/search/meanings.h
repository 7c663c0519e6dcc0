/* Compares a query's embedding with those of the FAQ's entries. */
#pragma once

#include "base/json.h"

typedef struct meanings Meanings;

/* The mean of GArrays of float as it is stored: a signed byte a dimension, in base64. */
char *meanings_pack(const GPtrArray *vectors);

/* Reads each entry's packed `embedding`. NULL if too few have one to be of use. */
Meanings *meanings_new(json_object *entries);
void meanings_free(Meanings *meanings);

/*
 * Blends into each entry's score how near it is to the query, a unit vector. An entry with no
 * embedding keeps its score. Returns false, having changed nothing, if the dimensions differ.
 */
bool meanings_blend(const Meanings *meanings, const GArray *query, float *scores);
