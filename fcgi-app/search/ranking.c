/*
 * Meaning and words pick a few candidates, the reranker reads the likeliest of them, and a logistic
 * model turns all that is known of each into one chance. docs/search.md says how it was fitted.
 */
#include "search/ranking.h"

#include <math.h>

#include "search/bert/kernels.h"
#include "search/figures.h"
#include "search/vote.h"

#define FIRST_HITS 48
#define UNITS_AN_ENTRY 12
#define MOST_CANDIDATES 12
#define MOST_OF_A_LIST 3
#define MOST_SENTENCES 4
/* The reranker reads so many at most, and stops early once the rest can hardly catch up. */
#define MOST_RERANKED 10
#define LEAST_RERANKED 2
#define UNREAD_SHARE 0.05F
#define HURRIED_VOTERS 40 /* where there is no time for the reranker either */
#define OUTVOTED 30
#define SHARE_OF_WHOLE 0.6F /* of a unit's meaning */
#define HOPELESS_ODDS 2.2F

static bool is_product(const struct inquiry *inquiry, const struct candidate *candidate)
{
    return candidate->index == inquiry->products;
}

static bool has_same_heading(const struct unit *a, const struct unit *b)
{
    return b && a->source == b->source && a->heading == b->heading;
}

/* Whether the owner has given the entry other phrasings than its question. */
static bool is_taught(const Index *texts, const struct source *entry)
{
    return entry->kind == SOURCE_FAQ && entry->first_unit + 1 < entry->end_unit &&
           texts->units[entry->first_unit + 1].kind == UNIT_PHRASING;
}

/* What the reranker, the vectors and the words say of the unit itself. */
static float odds_by_text(const struct candidate *candidate)
{
    return -3.45F + 0.09F * candidate->relevance + 5.3F * candidate->meaning +
           1.6F * candidate->words;
}

/* On a usual theme, a candidate gains by being like that theme's usual answers. */
static float odds_by_theme(const struct inquiry *inquiry, const struct candidate *candidate)
{
    return 6.5F * candidate->fit - 2.6F * inquiry->expected.chance;
}

/* The description of a product that is asked about may well say how to wash it, or what it holds.
 */
static float odds_of_product(const struct inquiry *inquiry, const struct candidate *candidate)
{
    if (inquiry->subject)
        return (inquiry->subject->len == 1 ? 1.3F : 2 * inquiry->shopping - 0.7F) +
               fmaxf(odds_by_theme(inquiry, candidate), -1.3F * inquiry->expected.chance);
    return 3 * inquiry->shopping - 2.4F - 1.3F * inquiry->expected.chance;
}

/* The share of the question's subject that is in words which the shop never uses. */
static float find_foreign_share(const Query *query)
{
    float foreign = 0, all = FLT_MIN;

    for (guint i = 0; i < query->words->len; i++) {
        const struct query_word *word = query_word(query, i);

        foreign += query_is_open(word) && !word->is_known ? 1 : 0;
        all += !query_is_open(word) ? 0 : word->is_known ? word->rarity : 1;
    }
    return foreign / all;
}

/*
 * The best of an entry's many phrasings is near to almost anything, so their vote counts too. And
 * as they cover the usual words, one that they all lack suggests another subject: gift wrapping is
 * not gift cards.
 */
static float odds_of_entry(const Query *query, const struct candidate *candidate)
{
    float foreignness = query->meaning.scale == 0 ? 1.5F : candidate->relevance < -8 ? 6 : 4;

    return 3 * candidate->vote - OUTVOTED * candidate->outvoted -
           (candidate_unit(candidate)->kind == UNIT_PHRASING ? 0.7F : 0) -
           foreignness * find_foreign_share(query) * MAX(1 - 1.2F * candidate->vote, 0);
}

static bool has_asked_figure(const struct inquiry *inquiry, const struct unit *unit)
{
    return unit->kind == UNIT_ROW &&
           figures_meet(inquiry->query->text, index_text(inquiry->texts, unit->text));
}

static float odds_of(const struct inquiry *inquiry, const struct candidate *candidate)
{
    const struct unit *unit = candidate_unit(candidate);

    if (is_product(inquiry, candidate))
        return odds_by_text(candidate) + odds_of_product(inquiry, candidate);
    return odds_by_text(candidate) +
           (is_taught(candidate->index, candidate_source(candidate))
                ? odds_of_entry(inquiry->query, candidate)
                : odds_by_theme(inquiry, candidate)) +
           1.5F * candidate->mention - 1.1F * inquiry->shopping +
           (has_same_heading(unit, inquiry->last) ? 2.1F : 0) + (unit == inquiry->last ? 0.5F : 0) +
           (unit->kind == UNIT_ROW ? 0.2F : 0) + (has_asked_figure(inquiry, unit) ? 1.2F : 0);
}

static void judge(const struct inquiry *inquiry, struct candidate *candidate)
{
    float chance = 1 / (1 + expf(-odds_of(inquiry, candidate)));

    /* If most of the subject is foreign to the shop, the reranker or the theme must vouch for it.
     */
    if (candidate->relevance < 0 && candidate->fit < GOOD_FIT &&
        find_foreign_share(inquiry->query) > 0.55F)
        chance = MIN(chance, 0.3F + 0.1F * chance);
    candidate->chance = chance;
}

/* How like the question a whole product or paragraph is: the cosine with the sum of its units. */
static float likeness_of_whole(const Query *query, const Index *index, guint32 number)
{
    const struct unit *unit = &index->units[number];
    const struct source *source = &index->sources[unit->source];
    g_autofree float *sum = g_new0(float, query->meaning.width);
    float along = 0;

    for (guint32 other = source->first_unit; other < source->end_unit; other++) {
        struct vector vector = index_vector(index, other);
        bool is_part = other == number || source->kind == SOURCE_PRODUCT ||
                       (unit->kind == UNIT_SENTENCE && index->units[other].block == unit->block);

        if (!is_part || vector.scale == 0 || vector.width != query->meaning.width)
            continue;
        along += vector_likeness(query->meaning, vector);
        for (guint32 d = 0; d < vector.width; d++)
            sum[d] += vector.scale * (float)vector.values[d];
    }
    return along / sqrtf(kernel_dot_floats(sum, sum, query->meaning.width) + FLT_MIN);
}

static void add_candidate(const struct inquiry *inquiry, struct candidate candidate,
                          GArray *candidates)
{
    struct vector vector = index_vector(candidate.index, candidate.unit);
    float words = candidate.words;

    /* What is not measured is guessed, so that one model serves with and without the encoder. */
    candidate.meaning = vector.scale != 0 && inquiry->query->meaning.scale != 0
                            ? vector_likeness(inquiry->query->meaning, vector)
                            : 0.15F + 0.55F * words;
    if (vector.scale != 0 && inquiry->query->meaning.scale != 0 &&
        !(inquiry->subject && is_product(inquiry, &candidate)))
        candidate.meaning +=
            SHARE_OF_WHOLE * (likeness_of_whole(inquiry->query, candidate.index, candidate.unit) -
                              candidate.meaning);
    candidate.fit = themes_fit(&inquiry->expected, vector);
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

/* Returns the largest. Where no phrasing is at all near, the nearest have no say. */
static float count_votes(const struct inquiry *inquiry, const Index *index, const float *words,
                         float *votes)
{
    size_t voters = inquiry->reranker ? MOST_VOTERS : HURRIED_VOTERS;
    float nearest = vote(inquiry->query, index, words, voters, votes), most = 0;
    float weight = CLAMP((nearest - 0.1F) / 0.35F, 0, 1);

    for (guint32 source = 0; source < index->head->source_count; source++) {
        votes[source] *= is_taught(index, &index->sources[source]) ? weight : 0;
        most = MAX(most, votes[source]);
    }
    return most;
}

/* A table of guarantees may give the product's kind in other words, so likeness counts too. */
static float *weigh_mentions(const struct inquiry *inquiry)
{
    const Index *texts = inquiry->texts, *products = inquiry->products;
    float *mentions = naming_mentions(inquiry->naming, inquiry->subject, products, texts);

    if (!inquiry->subject || inquiry->subject->len != 1)
        return mentions;

    struct vector title = index_vector(
        products, products->sources[g_array_index(inquiry->subject, guint32, 0)].first_unit);

    for (guint32 unit = 0; unit < texts->head->unit_count; unit++)
        mentions[unit] += 2 * inquiry->expected.chance *
                          fmaxf(vector_likeness(title, index_vector(texts, unit)) - 0.1F, 0);
    return mentions;
}

static void gather_texts(const struct inquiry *inquiry, GArray *candidates)
{
    const Index *index = inquiry->texts;
    g_autofree float *words = query_match_words(inquiry->query, index);
    g_autofree float *mentions = weigh_mentions(inquiry);
    g_autofree float *votes = g_new0(float, index->head->source_count + 1);
    size_t count = 0, most = FIRST_HITS + UNITS_AN_ENTRY * inquiry->most_entries;
    g_autofree struct hit *hits = g_new(struct hit, most);

    float most_votes = count_votes(inquiry, index, words, votes);

    for (guint32 number = 0; number < index->head->unit_count; number++) {
        const struct unit *unit = &index->units[number];
        float score = query_blend(inquiry->query, index, number, words[number]);

        score += 0.5F * themes_fit(&inquiry->expected, index_vector(index, number)) +
                 0.15F * mentions[number] + 0.1F * (float)has_asked_figure(inquiry, unit);
        score += 0.5F * votes[unit->source] + 0.2F * (float)has_same_heading(unit, inquiry->last) +
                 0.05F * (float)(unit == inquiry->last);
        if (score > 0 &&
            (!inquiry->most_entries || index->sources[unit->source].kind == SOURCE_FAQ))
            hits_offer(hits, &count, most, (struct hit){number, score});
    }
    for (const struct hit *hit = hits; hit < hits + count; hit++) {
        const struct unit *unit = &index->units[hit->unit];
        struct candidate candidate = {index, hit->unit, .words = words[hit->unit],
                                      .mention = mentions[hit->unit], .vote = votes[unit->source]};

        if (is_taught(index, &index->sources[unit->source]))
            candidate.outvoted = most_votes - candidate.vote;
        if (count_in_block(candidates, index, unit) <
            (unit->kind >= UNIT_ITEM ? MOST_OF_A_LIST : 1))
            add_candidate(inquiry, candidate, candidates);
    }
}

static void offer_product(const struct inquiry *inquiry, guint32 product, const float *words,
                          struct hit *hits, size_t *count)
{
    const Index *index = inquiry->products;
    const struct source *source = &index->sources[product];
    float bonus = inquiry->naming ? 0.15F * inquiry->naming->strengths[product] : 0;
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
    g_autofree float *words =
        (subject ? query_match_unspent_words : query_match_words)(inquiry->query, index);
    struct hit hits[FIRST_HITS];
    size_t count = 0;

    for (guint32 i = 0; i < (subject ? subject->len : index->head->source_count); i++)
        offer_product(inquiry, subject ? g_array_index(subject, guint32, i) : i, words, hits,
                      &count);
    for (const struct hit *hit = hits; hit < hits + count; hit++)
        if (count_in_block(candidates, index, &index->units[hit->unit]) < MOST_SENTENCES)
            add_candidate(inquiry, (struct candidate){index, hit->unit, .words = words[hit->unit]},
                          candidates);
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

    for (guint i = 0; i < candidates->len; i++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, i);

        /* A guess is no match for a reading. */
        if (read == MOST_RERANKED ||
            (read >= LEAST_RERANKED && odds_of(inquiry, candidate) + HOPELESS_ODDS < best &&
             !(candidate->fit >= GOOD_FIT && !is_product(inquiry, candidate)))) {
            candidate->chance *= UNREAD_SHARE;
            continue;
        }
        read++;

        g_autofree char *passage = passage_of(inquiry, candidate);

        candidate->relevance = encoder_rerank(inquiry->reranker, inquiry->query->text, passage);
        judge(inquiry, candidate);
        best = MAX(best, odds_of(inquiry, candidate));
    }

    g_array_sort(candidates, by_chance);
}

GArray *ranking_find(const struct inquiry *inquiry)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    if (inquiry->query->words->len == 0)
        return candidates;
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
