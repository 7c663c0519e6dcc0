/* The Makefile compiles this file and dense.c with -O3 -ffast-math, so that loops are vectorised.
 */
#include "search/bert/kernels.h"

#include <math.h>

#define HEAD 32 /* the width of one head of attention */

typedef float Eight __attribute__((vector_size(8 * sizeof(float)), aligned(sizeof(float))));

/*
 * out = a b, where `a` is `rows` by `depth`, and `b` is `depth` by HEAD with nothing between its
 * rows. Two rows are done at once, which gives the processor eight sums that do not wait for each
 * other.
 */
VECTORISED static void multiply(const float *a, size_t a_stride, size_t rows, size_t depth,
                                const float *b, float *out, size_t out_stride)
{
    for (size_t row = 0; row < rows; row += 2) {
        const size_t pair[2] = {row, MIN(row + 1, rows - 1)};
        Eight sums[2][HEAD / 8] = {0};

        for (size_t k = 0; k < depth; k++)
            for (size_t r = 0; r < 2; r++)
                for (size_t i = 0; i < HEAD / 8; i++)
                    sums[r][i] += a[pair[r] * a_stride + k] * ((const Eight *)(b + k * HEAD))[i];
        for (size_t r = 0; r < 2; r++)
            for (size_t i = 0; i < HEAD / 8; i++)
                ((Eight *)(out + pair[r] * out_stride))[i] = sums[r][i];
    }
}

/* What lies after a row's `length` scores, up to a multiple of eight, is overwritten. */
VECTORISED static void softmax(float *scores, size_t length)
{
    float most = scores[0], sum = 0;

    for (size_t i = 0; i < length; i++)
        most = fmaxf(most, scores[i]);
    for (size_t i = 0; i < (length + 7) / 8 * 8; i++)
        scores[i] = expf(fmaxf(-fabsf(scores[i] - most), -40));
    for (size_t i = 0; i < length; i++)
        sum += scores[i];
    for (size_t i = 0; i < length; i++)
        scores[i] /= sum;
}

void kernel_attend(const float *in, size_t rows, size_t wanted, size_t width, float *out)
{
    size_t padded = (rows + HEAD - 1) / HEAD * HEAD, stride = 3 * width;
    g_autofree float *keys = g_malloc0_n(padded, HEAD * sizeof(float));
    g_autofree float *values = g_malloc_n(rows, HEAD * sizeof(float));
    g_autofree float *scores = g_malloc_n(wanted, padded * sizeof(float));

    for (const float *head = in; head < in + width; head += HEAD, out += HEAD) {
        /* The keys of each HEAD tokens make a square, with a column for each token. */
        for (size_t row = 0; row < rows; row++) {
            for (size_t i = 0; i < HEAD; i++)
                keys[(row / HEAD * HEAD + i) * HEAD + row % HEAD] =
                    head[row * stride + width + i] / sqrtf(HEAD);
            memcpy(values + row * HEAD, head + row * stride + 2 * width, HEAD * sizeof(float));
        }
        for (size_t at = 0; at < padded; at += HEAD)
            multiply(head, stride, wanted, HEAD, keys + at * HEAD, scores + at, padded);
        for (size_t row = 0; row < wanted; row++)
            softmax(scores + row * padded, rows);
        multiply(scores, padded, wanted, rows, values, out, width);
    }
}

VECTORISED void kernel_add_and_normalise(float *rows, const float *addend, size_t count,
                                         size_t width, const float *affine)
{
    for (float *row = rows; row < rows + count * width; row += width, addend += width) {
        float mean = 0, variance = 0;

        for (size_t i = 0; i < width; i++)
            mean += row[i] += addend[i];
        mean /= (float)width;
        for (size_t i = 0; i < width; i++)
            variance += (row[i] - mean) * (row[i] - mean);

        float scale = 1 / sqrtf(variance / (float)width + 1e-12F);

        for (size_t i = 0; i < width; i++)
            row[i] = (row[i] - mean) * scale * affine[i] + affine[width + i];
    }
}

VECTORISED void kernel_gelu(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= 0.5F * (1 + erff(values[i] * (float)M_SQRT1_2));
}

VECTORISED int kernel_dot(const gint8 *a, const gint8 *b, size_t length)
{
    int sum = 0;

    for (size_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

VECTORISED float kernel_dot_floats(const float *a, const float *b, size_t length)
{
    float sum = 0;

    for (size_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

VECTORISED float kernel_dot_mixed(const float *a, const gint8 *b, size_t length)
{
    float sum = 0;

    for (size_t i = 0; i < length; i++)
        sum += a[i] * (float)b[i];
    return sum;
}
