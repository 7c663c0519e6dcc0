/* A text's meaning, as a direction. */
#pragma once

#include <glib.h>

/* Its values are borrowed. A vector with no `scale` is none, and is like nothing. */
struct vector {
    const gint8 *values;
    guint32 width;
    float scale; /* makes it a unit vector */
};

/* The numbers rounded to a signed byte each, as they are stored. */
GBytes *vector_pack(const float *numbers, size_t width);

/* Borrows the bytes, which may be NULL. */
struct vector vector_of(GBytes *packed);

/* The cosine; 0 unless both are vectors of one width. */
float vector_likeness(struct vector a, struct vector b);
