/*
 * The matrix products are oneDNN's. A dense layer is run as a 1x1 convolution, the one form for
 * which oneDNN keeps weights packed on every x86 processor: on a short text that halves the time.
 * The Makefile compiles this file with -O3 -ffast-math, so that the loops between are vectorised.
 */
#include "search/bert/kernels.h"

#include <dnnl.h>
#include <math.h>

/* clang 14, which builds the fuzzers, gives a cloned function no name that other files can call. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/* Weights keep to seven bits, since AVX2 adds pairs of products in 16 bits and would saturate. */
#define LARGEST_WEIGHT 63
#define SMALLEST_RANGE 1e-6F

/* oneDNN makes code for a fixed number of rows. A text is covered with tiles of these heights. */
static const size_t tile_rows[] = {64, 32, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
#define TILE_KINDS G_N_ELEMENTS(tile_rows)

struct tile {
    dnnl_primitive_t product;
    dnnl_memory_desc_t in, out, scratch;
};

struct dense {
    size_t inputs, outputs;
    float *scales, *sums, *bias; /* for each output; a sum is that of its weights */
    dnnl_engine_t engine;
    dnnl_memory_t weights;
    struct tile tiles[TILE_KINDS];
};

/* libgomp's. Its threads would not survive a fork, and the other workers want the other cores. */
void omp_set_num_threads(int count);

/* With these fixed shapes oneDNN fails only for want of memory, which GLib too treats as fatal. */
static void must(dnnl_status_t status)
{
    if (status != dnnl_success)
        g_error("oneDNN failed with status %d.", status);
}

static dnnl_memory_desc_t shape(size_t a, size_t b, size_t c, dnnl_data_type_t type,
                                dnnl_format_tag_t layout)
{
    const dnnl_dims_t sizes = {(dnnl_dim_t)a, (dnnl_dim_t)b, 1, (dnnl_dim_t)c};
    dnnl_memory_desc_t description;

    must(dnnl_memory_desc_init_by_tag(&description, 4, sizes, type, layout));
    return description;
}

static dnnl_memory_t wrap(const Dense *self, const dnnl_memory_desc_t *description, void *data)
{
    dnnl_memory_t memory;

    must(dnnl_memory_create(&memory, description, self->engine, data));
    return memory;
}

/* Runs a primitive, and destroys the first `temporary` of its arguments. */
static void execute(const Dense *self, dnnl_primitive_t primitive, const dnnl_exec_arg_t *arguments,
                    int count, int temporary)
{
    dnnl_stream_t stream;

    must(dnnl_stream_create(&stream, self->engine, dnnl_stream_default_flags));
    must(dnnl_primitive_execute(primitive, stream, count, arguments));
    dnnl_stream_destroy(stream);
    while (temporary-- > 0)
        dnnl_memory_destroy(arguments[temporary].memory);
}

/* If `weights` leaves its layout open, it is set to the one that oneDNN likes best. */
static struct tile tile_new(const Dense *self, size_t rows, dnnl_memory_desc_t *weights)
{
    const dnnl_dims_t stride = {1, 1}, padding = {0, 0};
    struct tile tile = {.in = shape(1, self->inputs, rows, dnnl_u8, dnnl_nhwc),
                        .out = shape(1, self->outputs, rows, dnnl_f32, dnnl_nhwc)};
    dnnl_convolution_desc_t operation;
    dnnl_primitive_attr_t options;
    dnnl_primitive_desc_t plan;

    must(dnnl_convolution_forward_desc_init(&operation, dnnl_forward_inference,
                                            dnnl_convolution_direct, &tile.in, weights, NULL,
                                            &tile.out, stride, padding, padding));
    must(dnnl_primitive_attr_create(&options));
    must(dnnl_primitive_attr_set_scratchpad_mode(options, dnnl_scratchpad_mode_user));
    must(dnnl_primitive_desc_create(&plan, &operation, options, self->engine, NULL));
    must(dnnl_primitive_create(&tile.product, plan));
    *weights = *dnnl_primitive_desc_query_md(plan, dnnl_query_weights_md, 0);
    tile.scratch = *dnnl_primitive_desc_query_md(plan, dnnl_query_scratchpad_md, 0);
    dnnl_primitive_desc_destroy(plan);
    dnnl_primitive_attr_destroy(options);
    return tile;
}

static void pack_weights(Dense *self, gint8 *bytes, const dnnl_memory_desc_t *packed)
{
    dnnl_memory_desc_t plain = shape(self->outputs, self->inputs, 1, dnnl_s8, dnnl_oihw);
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t reorder;

    self->weights = wrap(self, packed, DNNL_MEMORY_ALLOCATE);
    must(dnnl_reorder_primitive_desc_create(&plan, &plain, self->engine, packed, self->engine,
                                            NULL));
    must(dnnl_primitive_create(&reorder, plan));
    execute(self, reorder,
            (dnnl_exec_arg_t[]){{DNNL_ARG_FROM, wrap(self, &plain, bytes)},
                                {DNNL_ARG_TO, self->weights}},
            2, 1);
    dnnl_primitive_destroy(reorder);
    dnnl_primitive_desc_destroy(plan);
}

VECTORISED static void round_weights(Dense *self, const float *weights, gint8 *restrict bytes)
{
    size_t inputs = self->inputs;

    for (size_t row = 0; row < self->outputs; row++, weights += inputs, bytes += inputs) {
        float largest = SMALLEST_RANGE;
        int sum = 0;

        for (size_t i = 0; i < inputs; i++)
            largest = fmaxf(largest, fabsf(weights[i]));
        for (size_t i = 0; i < inputs; i++)
            bytes[i] = (gint8)(int)nearbyintf(weights[i] * (LARGEST_WEIGHT / largest));
        for (size_t i = 0; i < inputs; i++)
            sum += bytes[i];
        self->scales[row] = largest / LARGEST_WEIGHT;
        self->sums[row] = (float)sum;
    }
}

Dense *dense_new(const float *weights, const float *bias, size_t inputs, size_t outputs)
{
    Dense *self = g_new(Dense, 1);
    g_autofree gint8 *bytes = g_new(gint8, inputs * outputs);
    dnnl_memory_desc_t packed = shape(outputs, inputs, 1, dnnl_s8, dnnl_format_tag_any);

    *self = (Dense){inputs, outputs, g_new(float, outputs), g_new(float, outputs),
                    g_memdup2(bias, outputs * sizeof *bias)};
    omp_set_num_threads(1);
    must(dnnl_engine_create(&self->engine, dnnl_cpu, 0));
    for (size_t kind = 0; kind < TILE_KINDS; kind++)
        self->tiles[kind] = tile_new(self, tile_rows[kind], &packed);
    round_weights(self, weights, bytes);
    pack_weights(self, bytes, &packed);
    return self;
}

void dense_free(Dense *dense)
{
    if (!dense)
        return;
    for (size_t kind = 0; kind < TILE_KINDS; kind++)
        dnnl_primitive_destroy(dense->tiles[kind].product);
    dnnl_memory_destroy(dense->weights);
    dnnl_engine_destroy(dense->engine);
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
        bytes[i] = (guint8)(int)((row[i] - least) / step + 0.5F); /* NOLINT: never negative */
    return (struct range){least, step};
}

VECTORISED static void restore_row(const Dense *self, struct range range, const float *product,
                                   float *restrict out)
{
    for (size_t i = 0; i < self->outputs; i++)
        out[i] = self->scales[i] * (range.step * product[i] + range.least * self->sums[i]) +
                 self->bias[i];
}

/* Does as many of the rows as one tile covers, and returns how many that is. */
static size_t apply_tile(const Dense *self, const float *in, size_t rows, float *out)
{
    size_t kind = 0;

    while (tile_rows[kind] > rows)
        kind++;
    rows = tile_rows[kind];

    const struct tile *tile = &self->tiles[kind];
    g_autofree guint8 *bytes = g_new(guint8, rows * self->inputs);
    g_autofree float *products = g_new(float, rows * self->outputs);
    g_autofree struct range *ranges = g_new(struct range, rows);

    for (size_t row = 0; row < rows; row++)
        ranges[row] = round_row(in + row * self->inputs, self->inputs, bytes + row * self->inputs);
    execute(
        self, tile->product,
        (dnnl_exec_arg_t[]){{DNNL_ARG_SRC, wrap(self, &tile->in, bytes)},
                            {DNNL_ARG_DST, wrap(self, &tile->out, products)},
                            {DNNL_ARG_SCRATCHPAD, wrap(self, &tile->scratch, DNNL_MEMORY_ALLOCATE)},
                            {DNNL_ARG_WEIGHTS, self->weights}},
        4, 3);
    for (size_t row = 0; row < rows; row++)
        restore_row(self, ranges[row], products + row * self->outputs, out + row * self->outputs);
    return rows;
}

void dense_apply(const Dense *dense, const float *in, size_t rows, float *out)
{
    omp_set_num_threads(1);
    for (size_t done = 0; done < rows;)
        done +=
            apply_tile(dense, in + done * dense->inputs, rows - done, out + done * dense->outputs);
}

VECTORISED static void softmax_rows(float *scores, size_t count, size_t length)
{
    for (float *row = scores; row < scores + count * length; row += length) {
        float most = row[0];

        for (size_t i = 0; i < length; i++)
            most = fmaxf(most, row[i]);
        for (size_t i = 0; i < length; i++)
            row[i] -= most;
    }
    for (size_t i = 0; i < count * length; i++)
        scores[i] = expf(fmaxf(scores[i], -40));
    for (float *row = scores; row < scores + count * length; row += length) {
        float sum = 0;

        for (size_t i = 0; i < length; i++)
            sum += row[i];
        for (size_t i = 0; i < length; i++)
            row[i] /= sum;
    }
}

void kernel_attend(const float *in, size_t rows, size_t wanted, size_t width, size_t heads,
                   float *out)
{
    g_autofree float *scores = g_new(float, wanted *rows);
    dnnl_dim_t m = (dnnl_dim_t)wanted, n = (dnnl_dim_t)rows, w = (dnnl_dim_t)width;
    dnnl_dim_t part = w / (dnnl_dim_t)heads;

    for (dnnl_dim_t at = 0; at < w; at += part) {
        must(dnnl_sgemm('N', 'T', m, n, part, 1 / sqrtf((float)part), in + at, 3 * w, in + w + at,
                        3 * w, 0, scores, n));
        softmax_rows(scores, wanted, rows);
        must(
            dnnl_sgemm('N', 'N', m, part, n, 1, scores, n, in + 2 * w + at, 3 * w, 0, out + at, w));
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
