/* The arithmetic between a transformer's dense layers. Matrices are stored row by row. */
#pragma once

#include <glib.h>

/*
 * Compiles a function twice, with and without AVX2. clang 14, which builds the fuzzers, gives such
 * a function no name that other files can call.
 */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/*
 * Self-attention for the first `wanted` of `rows` tokens. Each row of `in` is a token's query, key
 * and value, each `width` long: heads of 32 numbers, side by side.
 */
void kernel_attend(const float *in, size_t rows, size_t wanted, size_t width, float *out);

/* Adds `addend` to each row, and normalises it. `affine` is `width` gains, then as many biases. */
void kernel_add_and_normalise(float *rows, const float *addend, size_t count, size_t width,
                              const float *affine);

void kernel_gelu(float *values, size_t count);

/* Dot products. */
int kernel_dot(const gint8 *a, const gint8 *b, size_t length);
float kernel_dot_floats(const float *a, const float *b, size_t length);
float kernel_dot_mixed(const float *a, const gint8 *b, size_t length);
