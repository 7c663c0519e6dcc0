/*
 * Softmax regression over an inverted index. A label has a weight only for the features of its own
 * phrases, so the model grows with the text and not with features times labels. The weights start
 * as each label's centroid, which ranks well already; training then teaches similar labels apart.
 */
#include "search/classifier.h"

#include <math.h>

#define SHARPNESS 10.0F /* log-odds for a whole point of score */
#define PASSES 8
#define LEARNING_RATE 0.4F
#define NEGLIGIBLE_ERROR 0.02F
/* Weights that training may visit in all. It bounds the wait for a very large FAQ. */
#define TRAINING_BUDGET 100000000

struct posting {
    guint32 label;
    float weight;
};

struct classifier {
    Vocabulary *vocabulary;
    size_t labels;
    guint32 *starts; /* feature f has the postings from starts[f] up to starts[f + 1] */
    struct posting *postings;
};

/* Sizes each feature's run of postings: one for every label that has the feature. */
static void lay_out(Classifier *self, const struct phrase *phrases, const GPtrArray *vectors)
{
    size_t features = vocabulary_size(self->vocabulary);
    g_autofree guint32 *counted = g_new0(guint32, features); /* the last label, plus 1 */

    self->starts = g_new0(guint32, features + 1);
    for (guint p = 0; p < vectors->len; p++) {
        const GArray *vector = vectors->pdata[p];

        for (guint i = 0; i < vector->len; i++) {
            guint32 id = g_array_index(vector, struct feature, i).id;

            self->starts[id + 1] += counted[id] != phrases[p].label + 1;
            counted[id] = phrases[p].label + 1;
        }
    }
    for (size_t id = 0; id < features; id++)
        self->starts[id + 1] += self->starts[id];
    self->postings = g_new0(struct posting, self->starts[features] + 1);
}

static void sum_phrases(Classifier *self, const struct phrase *phrases, const GPtrArray *vectors)
{
    g_autofree guint32 *filled = g_new0(guint32, vocabulary_size(self->vocabulary));

    for (guint p = 0; p < vectors->len; p++) {
        const GArray *vector = vectors->pdata[p];

        for (guint i = 0; i < vector->len; i++) {
            struct feature feature = g_array_index(vector, struct feature, i);
            struct posting *run = self->postings + self->starts[feature.id];
            guint32 *used = &filled[feature.id];

            if (*used == 0 || run[*used - 1].label != phrases[p].label)
                run[(*used)++].label = phrases[p].label;
            run[*used - 1].weight += feature.weight;
        }
    }
}

static void normalise_labels(Classifier *self)
{
    g_autofree float *squares = g_new0(float, self->labels);
    struct posting *end = self->postings + self->starts[vocabulary_size(self->vocabulary)];

    for (struct posting *at = self->postings; at < end; at++)
        squares[at->label] += at->weight * at->weight;
    for (struct posting *at = self->postings; at < end; at++)
        at->weight /= sqrtf(squares[at->label]);
}

/* Returns the number of weights that it visited. */
static size_t score(const Classifier *self, const GArray *vector, float *scores)
{
    size_t visited = self->labels;

    memset(scores, 0, self->labels * sizeof *scores);
    for (guint i = 0; i < vector->len; i++) {
        struct feature feature = g_array_index(vector, struct feature, i);
        const struct posting *at = self->postings + self->starts[feature.id];
        const struct posting *end = self->postings + self->starts[feature.id + 1];

        for (visited += end - at; at < end; at++)
            scores[at->label] += feature.weight * at->weight;
    }
    return visited;
}

static void descend(Classifier *self, const GArray *vector, const float *errors)
{
    for (guint i = 0; i < vector->len; i++) {
        struct feature feature = g_array_index(vector, struct feature, i);
        struct posting *end = self->postings + self->starts[feature.id + 1];
        float step = LEARNING_RATE * feature.weight;

        for (struct posting *at = self->postings + self->starts[feature.id]; at < end; at++)
            at->weight -= step * errors[at->label];
    }
}

/* Returns the number of weights that it visited, or would have. */
static size_t learn_phrase(Classifier *self, const GArray *vector, guint label, float *errors)
{
    size_t visited = score(self, vector, errors);

    classifier_to_chances(errors, self->labels);
    errors[label] -= 1;
    if (errors[label] < -NEGLIGIBLE_ERROR)
        descend(self, vector, errors);
    return 2 * visited;
}

static guint *shuffled(guint count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint *order = g_new0(guint, count);

    for (guint i = 0; i < count; i++) {
        guint other = g_rand_int_range(random, 0, (gint32)i + 1);

        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void train(Classifier *self, const struct phrase *phrases, const GPtrArray *vectors)
{
    g_autofree guint *order = shuffled(vectors->len);
    g_autofree float *errors = g_new(float, self->labels);
    size_t visited = 0;

    for (size_t step = 0; step < (size_t)PASSES * vectors->len && visited < TRAINING_BUDGET;
         step++) {
        guint p = order[step % vectors->len];

        visited += learn_phrase(self, vectors->pdata[p], phrases[p].label, errors);
    }
}

Classifier *classifier_new(const struct phrase *phrases, size_t count, size_t labels)
{
    g_autoptr(GPtrArray) vectors = g_ptr_array_new_full(count, (GDestroyNotify)g_array_unref);
    Classifier *self = g_new0(Classifier, 1);

    self->labels = labels;
    self->vocabulary = vocabulary_new(phrases, count, vectors);
    lay_out(self, phrases, vectors);
    sum_phrases(self, phrases, vectors);
    normalise_labels(self);
    train(self, phrases, vectors);
    return self;
}

void classifier_free(Classifier *classifier)
{
    if (!classifier)
        return;
    vocabulary_free(classifier->vocabulary);
    g_free(classifier->starts);
    g_free(classifier->postings);
    g_free(classifier);
}

void classifier_score(const Classifier *classifier, const char *text, float *scores)
{
    g_autoptr(GArray) vector = vocabulary_read(classifier->vocabulary, text);

    if (classifier->labels > 0)
        score(classifier, vector, scores);
}

void classifier_to_chances(float *scores, size_t labels)
{
    float best = -INFINITY, sum = 0;

    for (size_t i = 0; i < labels; i++)
        best = MAX(best, scores[i]);
    for (size_t i = 0; i < labels; i++) {
        scores[i] = expf(SHARPNESS * (scores[i] - best));
        sum += scores[i];
    }
    for (size_t i = 0; i < labels; i++)
        scores[i] /= sum;
}
