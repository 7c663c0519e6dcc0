/*
 * Kernel ridge regression, fitted for each query on the phrasings nearest to it. That tells similar
 * sources apart as well as a trained classifier does, and there is nothing to train after an edit.
 */
#include "search/vote.h"

#include <math.h>

#include "search/bert/kernels.h"
#include "search/wording.h"

#define MOST_VOTERS_BY_WORDS 40
#define MEANING_SHARE 0.8F
#define SHARPNESS 2
#define RIDGE 0.1F
#define RIDGE_BY_WORDS 0.5F

/* The neighbours, and after them the query. */
struct circle {
    size_t size;
    struct hit hits[MOST_VOTERS];
    bool has_meanings; /* all of them */
    float *table;      /* how alike each two are */
};

static void gather(struct circle *circle, const Query *query, const Index *index,
                   const float *words, size_t voters)
{
    size_t most = query->meaning.scale != 0 ? voters : MIN(voters, MOST_VOTERS_BY_WORDS), count = 0;

    for (guint32 unit = 0; unit < index->head->unit_count; unit++) {
        float score = index->units[unit].kind == UNIT_PHRASING
                          ? query_blend(query, index, unit, words[unit])
                          : 0;

        if (score > 0)
            hits_offer(circle->hits, &count, most, (struct hit){unit, score});
    }
    circle->size = count + 1;
    circle->has_meanings = query->meaning.scale != 0;
    for (size_t i = 0; i < count; i++)
        circle->has_meanings &= index->scales[circle->hits[i].unit] != 0;
}

static void compare_wordings(struct circle *circle, const Query *query, const Index *index)
{
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(struct feature));
    g_autofree const char **asked = g_new0(const char *, query->words->len + 1);
    const struct feature *wordings[MOST_VOTERS + 1];

    for (guint i = 0; i < query->words->len; i++)
        asked[i] = query_word(query, i)->word;
    wording_add(own, asked, index);
    for (size_t i = 0; i + 1 < circle->size; i++)
        wordings[i] = &index->features[index->units[circle->hits[i].unit].wording];
    wordings[circle->size - 1] = (struct feature *)own->data;
    wording_compare(wordings, circle->size, circle->table);
}

/*
 * Cosines are taken about the centre of all phrasings. That discards what they all have in common,
 * and puts models whose cosines all lie near 0.8 on the same scale as the others.
 */
static void blend_meanings(struct circle *circle, const Query *query, const Index *index)
{
    size_t size = circle->size, width = query->meaning.width;
    struct vector vectors[MOST_VOTERS + 1];
    float along[MOST_VOTERS + 1], distance[MOST_VOTERS + 1];
    float squares = kernel_dot_floats(index->centre, index->centre, width);

    for (size_t a = 0; a < size; a++) {
        vectors[a] = a + 1 < size ? index_vector(index, circle->hits[a].unit) : query->meaning;
        along[a] = vectors[a].scale * kernel_dot_mixed(index->centre, vectors[a].values, width);
        distance[a] = sqrtf(MAX(1 - 2 * along[a] + squares, FLT_EPSILON));

        for (size_t b = 0; b <= a; b++) {
            float cosine =
                (vector_likeness(vectors[a], vectors[b]) - along[a] - along[b] + squares) /
                (distance[a] * distance[b]);
            float *cell = &circle->table[a * size + b];

            circle->table[b * size + a] = *cell += MEANING_SHARE * (cosine - *cell);
        }
    }
}

static float closeness(const struct circle *circle, float likeness)
{
    if (circle->has_meanings)
        return expf(SHARPNESS * (likeness - 1));
    return likeness * sqrtf(likeness);
}

/* Solves by Cholesky's method for the weight of each neighbour, which it leaves in the last row. */
static void solve(struct circle *circle)
{
    size_t size = circle->size, count = size - 1;
    float *table = circle->table, *weights = table + count * size;
    float ridge = circle->has_meanings ? RIDGE : RIDGE_BY_WORDS;

    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b <= a && b < count; b++) {
            float rest = closeness(circle, table[a * size + b]) -
                         kernel_dot_floats(table + a * size, table + b * size, b);

            table[a * size + b] = a == b ? sqrtf(MAX(rest, 0) + ridge) : rest / table[b * size + b];
        }
    }
    for (size_t a = count; a-- > 0;) {
        weights[a] /= table[a * size + a];
        for (size_t k = 0; k < a; k++)
            weights[k] -= weights[a] * table[a * size + k];
    }
}

float vote(const Query *query, const Index *index, const float *words, size_t voters, float *votes)
{
    struct circle circle;
    float nearest = 0;

    gather(&circle, query, index, words, voters);

    g_autofree float *table = circle.table = g_malloc_n(circle.size, circle.size * sizeof *table);
    const float *last_row = table + (circle.size - 1) * circle.size;

    compare_wordings(&circle, query, index);
    if (circle.has_meanings && query->meaning.width == index->head->stamp.width)
        blend_meanings(&circle, query, index);
    for (size_t i = 0; i + 1 < circle.size; i++)
        nearest = MAX(nearest, last_row[i]);
    solve(&circle);
    for (size_t i = 0; i + 1 < circle.size; i++)
        votes[index->units[circle.hits[i].unit].source] += last_row[i];
    return nearest;
}
