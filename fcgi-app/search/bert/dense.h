/* A dense layer, computed in bytes. Any number of threads may use one at once. */
#pragma once

#include <glib.h>

typedef struct dense Dense;

/* `weights` has a row of `inputs` numbers for each output. Both sizes are multiples of 16. */
Dense *dense_new(const float *weights, const float *bias, size_t inputs, size_t outputs);
void dense_free(Dense *dense);

/* `in` has `rows` rows of inputs, and `out` gets as many rows of outputs. */
void dense_apply(const Dense *dense, const float *in, size_t rows, float *out);

/* The same without AVX2, which dense_apply falls back on. */
void dense_apply_plainly(const Dense *dense, const float *in, size_t rows, float *out);
