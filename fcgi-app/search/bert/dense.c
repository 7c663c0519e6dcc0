/*
 * Inputs are rounded to unsigned bytes and weights to signed ones. AVX2 multiplies such bytes in
 * pairs, giving 16-bit sums, and widening a sum to 32 bits costs as much as making it. So each
 * output's weights are scaled until four such sums can be added first without overflow, whatever
 * the input. A library's general product must widen each, and is slower for it.
 */
#include "search/bert/dense.h"

#include <math.h>

#include "search/bert/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define SIDE 16 /* of a tile: so many outputs by so many inputs */
#define MOST_SUM                                                                                   \
    (G_MAXINT16 / G_MAXUINT8) /* of the weights of one sign that share a 16-bit sum                \
                               */
#define SMALLEST_RANGE 1e-6F
#define TILES_AHEAD 16 /* The weights are too many for the caches, so they are fetched early. */

/* weight[i / 4][output][i % 4] is that of input i. */
struct tile {
    gint8 weight[SIDE / 4][SIDE][4];
} __attribute__((aligned(64)));

struct dense {
    size_t inputs, outputs;
    float *scales, *sums, *bias; /* for each output; a sum is that of its weights */
    struct tile *tiles;          /* those of the first SIDE outputs, then of the next */
};

/* Inputs 0, 1, 4, 5, 8, 9, 12 and 13 of a tile share one 16-bit sum, and the rest another. */
VECTORISED static float largest_sum(const float *weights, size_t inputs)
{
    float largest = SMALLEST_RANGE;

    for (const float *side = weights; side < weights + inputs; side += SIDE)
        for (const float *pair = side; pair < side + 4; pair += 2) {
            float sum = 0, size = 0;

            for (size_t i = 0; i < SIDE; i += 4) {
                sum += pair[i] + pair[i + 1];
                size += fabsf(pair[i]) + fabsf(pair[i + 1]);
            }
            largest = fmaxf(largest, (size + fabsf(sum)) / 2); /* of the heavier sign */
        }
    return largest;
}

VECTORISED static void round_weights(Dense *self, size_t output, const float *weights)
{
    struct tile *tiles = self->tiles + output / SIDE * (self->inputs / SIDE);
    /* Rounding may add a half to each of the eight. */
    float scale = largest_sum(weights, self->inputs) / (MOST_SUM - 4);
    int sum = 0;

    for (size_t i = 0; i < self->inputs; i += 4)
        for (size_t k = 0; k < 4; k++)
            sum += tiles[i / SIDE].weight[i % SIDE / 4][output % SIDE][k] =
                (gint8)(int)nearbyintf(weights[i + k] / scale);
    self->scales[output] = scale;
    self->sums[output] = (float)sum;
}

Dense *dense_new(const float *weights, const float *bias, size_t inputs, size_t outputs)
{
    Dense *self = g_new(Dense, 1);
    size_t tiles = inputs / SIDE * (outputs / SIDE) + TILES_AHEAD;

    *self = (Dense){inputs,
                    outputs,
                    g_new(float, outputs),
                    g_new(float, outputs),
                    g_memdup2(bias, outputs * sizeof *bias),
                    g_aligned_alloc(tiles, sizeof(struct tile), _Alignof(struct tile))};
    for (size_t output = 0; output < outputs; output++)
        round_weights(self, output, weights + output * inputs);
    return self;
}

void dense_free(Dense *dense)
{
    if (!dense)
        return;
    g_aligned_free(dense->tiles);
    g_free(dense->scales);
    g_free(dense->sums);
    g_free(dense->bias);
    g_free(dense);
}

/* A row of numbers as bytes: each is `least + step * byte`. */
struct range {
    float least, step;
};

VECTORISED static struct range round_row(const float *row, size_t length, guint8 *restrict bytes)
{
    float least = row[0], most = row[0];

    for (size_t i = 0; i < length; i++) {
        least = fminf(least, row[i]);
        most = fmaxf(most, row[i]);
    }

    float step = fmaxf(most - least, SMALLEST_RANGE) / G_MAXUINT8;

    for (size_t i = 0; i < length; i++)
        bytes[i] = (guint8)(int)((row[i] - least) / step + 0.5F); /* NOLINT: positive */
    return (struct range){least, step};
}

/* Adds to each row's SIDE sums the products of its inputs with `count` tiles. */
typedef void Multiply(const struct tile *tiles, size_t count, const guint8 *bytes, size_t rows,
                      int *sums);

static void multiply_plainly(const struct tile *tiles, size_t count, const guint8 *bytes,
                             size_t rows, int *restrict sums)
{
    for (size_t output = 0; output < SIDE; output++) {
        gint16 weights[count * SIDE];

        for (size_t i = 0; i < count * SIDE; i += 4)
            for (size_t k = 0; k < 4; k++)
                weights[i + k] = (gint16)tiles[i / SIDE].weight[i % SIDE / 4][output][k];
        for (size_t row = 0; row < rows; row++) {
            int sum = 0;

            for (size_t i = 0; i < count * SIDE; i++)
                sum += weights[i] * bytes[row * count * SIDE + i];
            sums[row * SIDE + output] = sum;
        }
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void multiply_with_avx2(const struct tile *tiles,
                                                               size_t count, const guint8 *bytes,
                                                               size_t rows, int *restrict sums)
{
    for (const struct tile *tile = tiles; tile < tiles + count; tile++, bytes += SIDE) {
        const __m256i *weights = (const __m256i *)tile->weight;

        for (size_t i = 0; i < 4; i++)
            __builtin_prefetch(tile[TILES_AHEAD].weight[i]);
        for (size_t row = 0; row < rows; row++) {
            const guint8 *inputs = bytes + row * count * SIDE;
            __m256i narrow[2] = {0}, *sum = (__m256i *)(sums + row * SIDE);

            for (size_t i = 0; i < 8; i++) {
                __m256i four = _mm256_broadcastd_epi32(_mm_loadu_si32(inputs + i / 2 * 4));

                narrow[i % 2] =
                    _mm256_add_epi16(narrow[i % 2], _mm256_maddubs_epi16(four, weights[i]));
            }
            for (size_t i = 0; i < 2; i++)
                sum[i] =
                    _mm256_add_epi32(sum[i], _mm256_madd_epi16(narrow[i], _mm256_set1_epi16(1)));
        }
    }
}
#endif

VECTORISED static void apply(const Dense *self, Multiply *multiply, const float *in, size_t rows,
                             float *restrict out)
{
    size_t count = self->inputs / SIDE;
    g_autofree guint8 *bytes = g_new(guint8, rows * self->inputs);
    g_autofree struct range *ranges = g_new(struct range, rows);
    int *sums = g_aligned_alloc(rows, SIDE * sizeof *sums, SIDE * sizeof *sums);

    for (size_t row = 0; row < rows; row++)
        ranges[row] = round_row(in + row * self->inputs, self->inputs, bytes + row * self->inputs);
    for (size_t at = 0; at < self->outputs; at += SIDE) {
        memset(sums, 0, rows * SIDE * sizeof *sums);
        multiply(self->tiles + at / SIDE * count, count, bytes, rows, sums);
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < SIDE; i++)
                out[row * self->outputs + at + i] =
                    self->scales[at + i] * (ranges[row].step * (float)sums[row * SIDE + i] +
                                            ranges[row].least * self->sums[at + i]) +
                    self->bias[at + i];
    }
    g_aligned_free(sums);
}

void dense_apply_plainly(const Dense *dense, const float *in, size_t rows, float *out)
{
    apply(dense, multiply_plainly, in, rows, out);
}

void dense_apply(const Dense *dense, const float *in, size_t rows, float *out)
{
    Multiply *multiply = multiply_plainly;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        multiply = multiply_with_avx2;
#endif
    apply(dense, multiply, in, rows, out);
}
