/* The arithmetic of a transformer, on one thread. Matrices are stored row by row. */
#pragma once

#include <glib.h>

/* A dense layer, with its weights rounded to bytes. Any number of threads may use one at once. */
typedef struct dense Dense;

/* `weights` has a row of `inputs` numbers for each output. */
Dense *dense_new(const float *weights, const float *bias, size_t inputs, size_t outputs);
void dense_free(Dense *dense);
void dense_apply(const Dense *dense, const float *in, size_t rows, float *out);

/*
 * Self-attention for the first `wanted` of `rows` tokens. Each row of `in` is a token's query, key
 * and value, each `width` long.
 */
void kernel_attend(const float *in, size_t rows, size_t wanted, size_t width, size_t heads,
                   float *out);

/* Adds `addend` to each row, and normalises it. `affine` is `width` gains, then as many biases. */
void kernel_add_and_normalise(float *rows, const float *addend, size_t count, size_t width,
                              const float *affine);

void kernel_gelu(float *values, size_t count);

/* Dot products. */
int kernel_dot(const gint8 *a, const gint8 *b, size_t length);
float kernel_dot_floats(const float *a, const float *b, size_t length);
float kernel_dot_mixed(const float *a, const gint8 *b, size_t length);
