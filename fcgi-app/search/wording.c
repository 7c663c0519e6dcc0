#include "search/wording.h"

#include <math.h>

#include "search/query.h"
#include "search/terms.h"
#include "text/words.h"

#define BUCKETS (1 << 14)
#define RUN_LENGTH 3
#define COMMON_WEIGHT 0.8F
#define PAIR_WEIGHT 0.5F
#define RUN_WEIGHT 0.55F

struct feature {
    guint32 bucket;
    float weight;
};

/* Saying a word twice adds nothing. */
static void add(Wording *wording, guint8 *seen, guint32 hash, float weight)
{
    guint32 bucket = (hash ^ hash >> 16) % BUCKETS;

    if (!(seen[bucket / 8] & 1 << bucket % 8))
        g_array_append_vals(wording, &(struct feature){bucket, weight}, 1);
    seen[bucket / 8] |= 1 << bucket % 8;
}

static void add_runs(Wording *wording, guint8 *seen, const char *word, float weight)
{
    size_t length = strlen(word);

    for (size_t middle = 0; middle < length; middle++) {
        const char run[RUN_LENGTH] = {middle ? word[middle - 1] : '\0', word[middle],
                                      word[middle + 1]};

        add(wording, seen, term_of_bytes(RUN_LENGTH, run, sizeof run), weight);
    }
}

Wording *wording_of(const char *const *words, const Index *index)
{
    Wording *wording = g_array_sized_new(FALSE, FALSE, sizeof(struct feature), 100);
    guint8 seen[BUCKETS / 8] = {0};
    guint32 last_term = 0;
    float last_weight = 0, squares = 0;

    for (const char *const *word = words; *word; word++) {
        guint32 term = term_of(*word);
        float weight = sqrtf(0.15F + query_rarity((const Index *[]){index, NULL}, term));
        bool is_common = words_is_common(*word);

        add(wording, seen, term, is_common ? COMMON_WEIGHT * weight : weight);
        if (word != words)
            add(wording, seen, term_of_bytes(last_term, &term, sizeof term),
                PAIR_WEIGHT * (weight + last_weight) / 2);
        if (!is_common)
            add_runs(wording, seen, *word, RUN_WEIGHT * weight);
        last_term = term;
        last_weight = weight;
    }

    struct feature *features = (struct feature *)wording->data;

    for (guint i = 0; i < wording->len; i++)
        squares += features[i].weight * features[i].weight;
    for (guint i = 0; i < wording->len; i++)
        features[i].weight /= sqrtf(squares);
    return wording;
}

static void spread(const Wording *wording, float *buckets, float factor)
{
    const struct feature *features = (const struct feature *)wording->data;

    for (guint i = 0; i < wording->len; i++)
        buckets[features[i].bucket] = factor * features[i].weight;
}

static float dot(const Wording *wording, const float *buckets)
{
    const struct feature *features = (const struct feature *)wording->data;
    float sum = 0;

    for (guint i = 0; i < wording->len; i++)
        sum += features[i].weight * buckets[features[i].bucket];
    return sum;
}

void wording_compare(Wording *const *wordings, size_t count, float *table)
{
    g_autofree float *buckets = g_new0(float, BUCKETS);

    for (size_t a = 0; a < count; a++) {
        spread(wordings[a], buckets, 1);
        for (size_t b = 0; b <= a; b++)
            table[a * count + b] = table[b * count + a] = dot(wordings[b], buckets);
        spread(wordings[a], buckets, 0);
    }
}
