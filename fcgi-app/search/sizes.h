/*
 * Sizes that a plain sheet lists as products of their own: "Harbour Tee - S", "Harbour Tee - M".
 * They are known by having one description and much the same title. Lists of products are of
 * guint32.
 */
#pragma once

#include "search/query.h"

bool sizes_are_alike(const Index *index, guint32 a, guint32 b);

/* Whether there are several products, all alike. */
bool sizes_are_of_one(const Index *index, const GArray *products);

/* The product and those that are like it; or the product alone, if they are too many for sizes. */
GArray *sizes_of(const Index *index, guint32 product);

/* Keeps those that the question picks, and spends its words for them. False if it picks none. */
bool sizes_choose(const Index *index, Query *query, GArray *products);
