/*
 * Meaning and words pick a few candidates, the reranker reads the likeliest of them, and a logistic
 * model turns all that is known of each into one chance. docs/search.md says how it was fitted.
 */
#include "search/ranking.h"

#include <math.h>

#include "search/vote.h"

#define FIRST_HITS 48
#define UNITS_AN_ENTRY 12
#define MOST_CANDIDATES 12
#define MOST_OF_A_LIST 3
#define MOST_SENTENCES 4
/* The reranker reads so many at most, and stops early once the rest can hardly catch up. */
#define MOST_RERANKED 10
#define LEAST_RERANKED 3
#define UNREAD_SHARE 0.05F
#define HOPELESS_ODDS 2.2F

static bool is_product(const struct inquiry *inquiry, const struct candidate *candidate)
{
    return candidate->index == inquiry->products;
}

static bool has_same_heading(const struct unit *a, const struct unit *b)
{
    return b && a->source == b->source && a->heading == b->heading;
}

static void features_of(const struct inquiry *inquiry, const struct candidate *candidate, float *f)
{
    const struct unit *unit = candidate_unit(candidate);
    bool product = is_product(inquiry, candidate);

    f[0] = 1;
    f[1] = candidate->relevance;
    f[2] = MAX(candidate->relevance, -7);
    f[3] = candidate->meaning;
    f[4] = candidate->words;
    f[5] = candidate->block_words;
    f[6] = product && !inquiry->subject;
    f[7] = product && inquiry->subject;
    f[8] = product && !inquiry->subject ? inquiry->shopping : 0;
    f[9] = product ? 0 : inquiry->shopping;
    f[10] = product && !inquiry->subject && inquiry->named ? inquiry->named[unit->source] : 0;
    f[11] = !product && has_same_heading(unit, inquiry->last);
    f[12] = !product && unit == inquiry->last;
    f[13] = candidate->vote;
    f[14] = unit->kind == UNIT_ROW;
    f[15] = !product && inquiry->subject;
}

static float odds_of(const struct inquiry *inquiry, const struct candidate *candidate)
{
    static const float weights[] = {-3, 0.15F, 0, 5.3F, 1.6F, 0, -2.4F, 1.3F,
                                    3,  -1.1F, 0, 2.1F, 0.5F, 3, 0.2F,  0};
    float features[G_N_ELEMENTS(weights)], odds = 0;

    features_of(inquiry, candidate, features);
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++)
        odds += weights[i] * features[i];
    return odds;
}

static void judge(const struct inquiry *inquiry, struct candidate *candidate)
{
    candidate->chance = 1 / (1 + expf(-odds_of(inquiry, candidate)));
}

static float find_block_words(const Query *query, const Index *index, guint32 number)
{
    const struct unit *unit = &index->units[number];
    guint32 first = number, end = number + 1;

    while (unit->kind != UNIT_ROW && first > 0 && index->units[first - 1].block == unit->block)
        first--;
    while (unit->kind != UNIT_ROW && end < index->head->unit_count &&
           index->units[end].block == unit->block)
        end++;
    return query_match_range(query, index, first, end);
}

static void add_candidate(const struct inquiry *inquiry, const Index *index, guint32 unit,
                          float words, float vote, GArray *candidates)
{
    struct candidate candidate = {index, unit, .words = words, .vote = vote};
    struct vector vector = index_vector(index, unit);

    candidate.block_words = find_block_words(inquiry->query, index, unit);
    /* What is not measured is guessed, so that one model serves with and without the encoder. */
    candidate.meaning = vector.scale != 0 && inquiry->query->meaning.scale != 0
                            ? vector_likeness(inquiry->query->meaning, vector)
                            : 0.15F + 0.55F * words;
    candidate.relevance = -13 + 12 * candidate.meaning + 9 * words;
    judge(inquiry, &candidate);
    g_array_append_val(candidates, candidate);
}

static guint count_in_block(const GArray *candidates, const Index *index, const struct unit *unit)
{
    guint count = 0;

    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *other = &g_array_index(candidates, struct candidate, i);

        count += other->index == index && candidate_unit(other)->source == unit->source &&
                 (candidate_unit(other)->block == unit->block ||
                  candidate_source(other)->kind != SOURCE_PAGE);
    }
    return count;
}

/* Whether the owner has given the entry other phrasings than its question. */
static bool is_taught(const Index *texts, const struct source *entry)
{
    return entry->kind == SOURCE_FAQ && entry->first_unit + 1 < entry->end_unit &&
           texts->units[entry->first_unit + 1].kind == UNIT_PHRASING;
}

static void gather_texts(const struct inquiry *inquiry, GArray *candidates)
{
    const Index *index = inquiry->texts;
    g_autofree float *words = query_match_words(inquiry->query, index);
    g_autofree float *votes = g_new0(float, index->head->source_count + 1);
    size_t count = 0, most = FIRST_HITS + UNITS_AN_ENTRY * inquiry->most_entries;
    g_autofree struct hit *hits = g_new(struct hit, most);

    vote(inquiry->query, index, words, votes);
    for (guint32 number = 0; number < index->head->unit_count; number++) {
        const struct unit *unit = &index->units[number];
        float score = query_blend(inquiry->query, index, number, words[number]);

        if (!is_taught(index, &index->sources[unit->source]))
            votes[unit->source] = 0;
        score += 0.5F * votes[unit->source] + 0.2F * (float)has_same_heading(unit, inquiry->last) +
                 0.05F * (float)(unit == inquiry->last);
        if (score > 0 &&
            (!inquiry->most_entries || index->sources[unit->source].kind == SOURCE_FAQ))
            hits_offer(hits, &count, most, (struct hit){number, score});
    }
    for (const struct hit *hit = hits; hit < hits + count; hit++) {
        const struct unit *unit = &index->units[hit->unit];

        if (count_in_block(candidates, index, unit) <
            (unit->kind >= UNIT_ITEM ? MOST_OF_A_LIST : 1))
            add_candidate(inquiry, index, hit->unit, words[hit->unit], votes[unit->source],
                          candidates);
    }
}

static void offer_product(const struct inquiry *inquiry, guint32 product, const float *words,
                          struct hit *hits, size_t *count)
{
    const Index *index = inquiry->products;
    const struct source *source = &index->sources[product];
    float bonus = inquiry->named ? 0.15F * inquiry->named[product] : 0;
    struct hit best = {0};

    if (inquiry->wish && !wish_allows(inquiry->wish, source))
        return;
    for (guint32 unit = source->first_unit; unit < source->end_unit; unit++) {
        struct hit hit = {unit, query_blend(inquiry->query, index, unit, words[unit]) + bonus};

        if (inquiry->subject && index->units[unit].kind >= UNIT_SENTENCE)
            hits_offer(hits, count, FIRST_HITS, hit);
        else if (hit.score > best.score)
            best = hit;
    }
    if (!inquiry->subject && best.score > 0)
        hits_offer(hits, count, FIRST_HITS, best);
}

static void gather_products(const struct inquiry *inquiry, GArray *candidates)
{
    const Index *index = inquiry->products;
    const GArray *subject = inquiry->subject;
    g_autofree float *words = query_match_words(inquiry->query, index);
    struct hit hits[FIRST_HITS];
    size_t count = 0;

    for (guint32 i = 0; i < (subject ? subject->len : index->head->source_count); i++)
        offer_product(inquiry, subject ? g_array_index(subject, guint32, i) : i, words, hits,
                      &count);
    for (const struct hit *hit = hits; hit < hits + count; hit++)
        if (count_in_block(candidates, index, &index->units[hit->unit]) < MOST_SENTENCES)
            add_candidate(inquiry, index, hit->unit, words[hit->unit], 0, candidates);
}

/* A name or a question says too little alone, so the sentence that follows is read with it. */
static char *passage_of(const struct inquiry *inquiry, const struct candidate *candidate)
{
    const Index *index = candidate->index;
    const struct source *source = candidate_source(candidate);
    guint32 unit = candidate->unit;

    if (is_product(inquiry, candidate) && inquiry->subject && inquiry->subject->len == 1)
        return g_strdup(index_text(index, index->units[unit].text));
    if (index->units[unit].kind >= UNIT_SENTENCE)
        return index_read_unit(index, unit);
    while (unit + 1 < source->end_unit && index->units[unit].kind < UNIT_SENTENCE)
        unit++;

    g_autofree char *lead = index_read_unit(index, candidate->unit);

    return unit == candidate->unit
               ? g_steal_pointer(&lead)
               : index_unit_text(lead, index_text(index, index->units[unit].text));
}

static int by_chance(const void *a, const void *b)
{
    float first = ((const struct candidate *)a)->chance;
    float second = ((const struct candidate *)b)->chance;

    return (first < second) - (first > second);
}

static void rerank(const struct inquiry *inquiry, GArray *candidates)
{
    float best = -INFINITY;
    guint read = 0;

    for (; read < MIN(candidates->len, MOST_RERANKED); read++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, read);

        if (read >= LEAST_RERANKED && odds_of(inquiry, candidate) + HOPELESS_ODDS < best)
            break;

        g_autofree char *passage = passage_of(inquiry, candidate);

        candidate->relevance = encoder_rerank(inquiry->reranker, inquiry->query->text, passage);
        judge(inquiry, candidate);
        best = MAX(best, odds_of(inquiry, candidate));
    }
    /* A guess is no match for a reading. */
    for (guint i = read; i < candidates->len; i++)
        g_array_index(candidates, struct candidate, i).chance *= UNREAD_SHARE;
    g_array_sort(candidates, by_chance);
}

GArray *ranking_find(const struct inquiry *inquiry)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    if (inquiry->texts)
        gather_texts(inquiry, candidates);
    if (inquiry->products)
        gather_products(inquiry, candidates);
    g_array_sort(candidates, by_chance);
    g_array_set_size(candidates, MIN(candidates->len, MAX(MOST_CANDIDATES, inquiry->most_entries)));
    if (inquiry->reranker)
        rerank(inquiry, candidates);
    return candidates;
}
