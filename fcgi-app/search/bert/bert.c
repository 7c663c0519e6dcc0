#include "search/bert/bert.h"

#include <math.h>

#include "search/bert/dense.h"
#include "search/bert/kernels.h"
#include "search/bert/tensors.h"
#include "search/bert/wordpiece.h"

#define LAYERS 6
#define POSITIONS 512
#define WIDTH ((size_t)BERT_WIDTH)
#define INNER_WIDTH (4 * WIDTH)

struct layer {
    Dense *query_key_value, *attended, *widen, *narrow;
    float attended_norm[2 * WIDTH], output_norm[2 * WIDTH];
};

struct bert {
    Tensors *file;
    off_t pieces, positions; /* tables that stay in the file */
    float segments[2][WIDTH], input_norm[2 * WIDTH];
    struct layer layers[LAYERS];

    Dense *pooler;
    float verdict[WIDTH + 1]; /* weights, then the bias */
};

static void load(Bert *self, const char *prefix, const char *name, size_t count, float *out)
{
    g_autofree char *full = g_strconcat(prefix, name, NULL);

    tensors_read(self->file, tensors_find(self->file, full, count), count, out);
}

static void load_norm(Bert *self, const char *prefix, const char *name, float *affine)
{
    g_autofree char *part = g_strconcat(prefix, name, NULL);

    load(self, part, ".LayerNorm.weight", WIDTH, affine);
    load(self, part, ".LayerNorm.bias", WIDTH, affine + WIDTH);
}

/* One layer that gives the outputs of all those named, side by side. */
static Dense *load_dense(Bert *self, const char *prefix, const char *names, size_t inputs,
                         size_t outputs)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    size_t count = g_strv_length(each), size = inputs * outputs;
    g_autofree float *weights = g_malloc_n(count * size, sizeof(float));
    g_autofree float *bias = g_malloc_n(count * outputs, sizeof(float));

    for (size_t i = 0; i < count; i++) {
        g_autofree char *part = g_strconcat(prefix, each[i], NULL);

        load(self, part, ".weight", size, weights + i * size);
        load(self, part, ".bias", outputs, bias + i * outputs);
    }
    return dense_new(weights, bias, inputs, count * outputs);
}

static void load_layer(Bert *self, int number)
{
    g_autofree char *prefix = g_strdup_printf("encoder.layer.%d.", number);
    struct layer *layer = &self->layers[number];

    layer->query_key_value = load_dense(
        self, prefix, "attention.self.query attention.self.key attention.self.value", WIDTH, WIDTH);
    layer->attended = load_dense(self, prefix, "attention.output.dense", WIDTH, WIDTH);
    layer->widen = load_dense(self, prefix, "intermediate.dense", WIDTH, INNER_WIDTH);
    layer->narrow = load_dense(self, prefix, "output.dense", INNER_WIDTH, WIDTH);
    load_norm(self, prefix, "attention.output", layer->attended_norm);
    load_norm(self, prefix, "output", layer->output_norm);
}

Bert *bert_open(const char *path, bool is_reranker, GError **error)
{
    Tensors *file = tensors_open(path, error);
    if (!file)
        return NULL;

    Bert *self = g_new0(Bert, 1);

    self->file = file;
    self->pieces = tensors_find(file, "embeddings.word_embeddings.weight", PIECE_COUNT * WIDTH);
    self->positions =
        tensors_find(file, "embeddings.position_embeddings.weight", POSITIONS * WIDTH);
    load(self, "embeddings", ".token_type_embeddings.weight", 2 * WIDTH, (float *)self->segments);
    load_norm(self, "embeddings", "", self->input_norm);
    for (int number = 0; number < LAYERS; number++)
        load_layer(self, number);
    if (is_reranker) {
        self->pooler = load_dense(self, "", "pooler.dense", WIDTH, WIDTH);
        load(self, "classifier", ".weight", WIDTH, self->verdict);
        load(self, "classifier", ".bias", 1, self->verdict + WIDTH);
    }
    if (!tensors_check(file, error))
        g_clear_pointer(&self, bert_free);
    return self;
}

void bert_free(Bert *bert)
{
    if (!bert)
        return;
    for (struct layer *layer = bert->layers; layer < bert->layers + LAYERS; layer++) {
        dense_free(layer->query_key_value);
        dense_free(layer->attended);
        dense_free(layer->widen);
        dense_free(layer->narrow);
    }
    dense_free(bert->pooler);
    tensors_free(bert->file);
    g_free(bert);
}

static void embed(const Bert *self, const int *pieces, size_t count, float *state, float *spare)
{
    tensors_read(self->file, self->positions, count * WIDTH, state);
    for (size_t i = 0, segment = 0; i < count; i++) {
        float *row = spare + i * WIDTH;

        tensors_read(self->file, self->pieces + (off_t)(pieces[i] * WIDTH * sizeof *row), WIDTH,
                     row);
        for (size_t d = 0; d < WIDTH; d++)
            row[d] += self->segments[segment][d];
        segment |= pieces[i] == PIECE_SEPARATOR;
    }
    kernel_add_and_normalise(state, spare, count, WIDTH, self->input_norm);
}

/* The last layer's rows for the first `wanted` pieces. */
static float *run(const Bert *self, const int *pieces, size_t count, size_t wanted)
{
    float *state = g_malloc_n(count, WIDTH * sizeof(float));
    g_autofree float *narrow = g_malloc_n(count, WIDTH * sizeof(float));
    g_autofree float *wide = g_malloc_n(count, INNER_WIDTH * sizeof(float));

    embed(self, pieces, count, state, narrow);
    for (const struct layer *layer = self->layers; layer < self->layers + LAYERS; layer++) {
        size_t rows = layer == &self->layers[LAYERS - 1] ? wanted : count;

        dense_apply(layer->query_key_value, state, count, wide);
        kernel_attend(wide, count, rows, WIDTH, narrow);
        dense_apply(layer->attended, narrow, rows, wide);
        kernel_add_and_normalise(state, wide, rows, WIDTH, layer->attended_norm);

        dense_apply(layer->widen, state, rows, wide);
        kernel_gelu(wide, rows * INNER_WIDTH);
        dense_apply(layer->narrow, wide, rows, narrow);
        kernel_add_and_normalise(state, narrow, rows, WIDTH, layer->output_norm);
    }
    return state;
}

void bert_mean(const Bert *bert, const int *pieces, size_t count, float mean[BERT_WIDTH])
{
    g_autofree float *rows = run(bert, pieces, count, count);

    memset(mean, 0, WIDTH * sizeof *mean);
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < WIDTH; d++)
            mean[d] += rows[i * WIDTH + d] / (float)count;
}

float bert_score(const Bert *bert, const int *pieces, size_t count)
{
    g_autofree float *first = run(bert, pieces, count, 1);
    float pooled[WIDTH], score = bert->verdict[WIDTH];

    dense_apply(bert->pooler, first, 1, pooled);
    for (size_t d = 0; d < WIDTH; d++)
        score += bert->verdict[d] * tanhf(pooled[d]);
    return score;
}
