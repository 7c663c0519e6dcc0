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
#define WHOLE G_MAXUINT16 /* a feature's weight, for 1 */

struct draft {
    guint16 bucket;
    float weight;
};

/* Saying a word twice adds nothing. */
static void add(GArray *wording, guint8 *seen, guint32 hash, float weight)
{
    guint32 bucket = (hash ^ hash >> 16) % BUCKETS;

    if (!(seen[bucket / 8] & 1 << bucket % 8))
        g_array_append_vals(wording, &(struct draft){bucket, weight}, 1);
    seen[bucket / 8] |= 1 << bucket % 8;
}

static void add_runs(GArray *wording, guint8 *seen, const char *word, float weight)
{
    size_t length = strlen(word);

    for (size_t middle = 0; middle < length; middle++) {
        const char run[RUN_LENGTH] = {middle ? word[middle - 1] : '\0', word[middle],
                                      word[middle + 1]};

        add(wording, seen, term_of_bytes(RUN_LENGTH, run, sizeof run), weight);
    }
}

void wording_add(GArray *features, const char *const *words, const Index *index)
{
    g_autoptr(GArray) wording = g_array_sized_new(FALSE, FALSE, sizeof(struct draft), 100);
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

    const struct draft *drafts = (struct draft *)wording->data;
    guint first = features->len;

    for (guint i = 0; i < wording->len; i++)
        squares += drafts[i].weight * drafts[i].weight;
    g_array_set_size(features, first + wording->len + 1);
    for (guint i = 0; i < wording->len; i++)
        g_array_index(features, struct feature, first + i) = (struct feature){
            drafts[i].bucket, (guint16)(WHOLE * drafts[i].weight / sqrtf(squares))};
    g_array_index(features, struct feature, features->len - 1) = (struct feature){0};
}

static void spread(const struct feature *feature, guint16 *buckets, bool is_present)
{
    for (; feature->weight; feature++)
        buckets[feature->bucket] = is_present ? feature->weight : 0;
}

static float dot(const struct feature *feature, const guint16 *buckets)
{
    guint64 sum = 0;

    for (; feature->weight; feature++)
        sum += (guint64)feature->weight * buckets[feature->bucket];
    return (float)sum / WHOLE / WHOLE;
}

void wording_compare(const struct feature *const *wordings, size_t count, float *table)
{
    g_autofree guint16 *buckets = g_new0(guint16, BUCKETS);

    for (size_t a = 0; a < count; a++) {
        spread(wordings[a], buckets, true);
        for (size_t b = 0; b <= a; b++)
            table[a * count + b] = table[b * count + a] = dot(wordings[b], buckets);
        spread(wordings[a], buckets, false);
    }
}
