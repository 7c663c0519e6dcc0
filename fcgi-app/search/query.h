/* A text to search for, and the first, quick ranking of an index's units against it. */
#pragma once

#include "search/encoder.h"
#include "search/index.h"

struct query_word {
    char *word; /* as it was probably meant */
    guint32 term;
    float rarity; /* from near 0 for a word in every unit to 1 for one in none */
    bool is_common, is_known;
    bool is_spent; /* it has been read as part of a name, a variant or a wish */
};

typedef struct query {
    char *text;
    char *plain;   /* its words, each between spaces */
    GArray *words; /* of struct query_word */
    GBytes *packed;
    struct vector meaning;
} Query;

/* Mends and weighs the words by the indexes, which are ended by NULL. A word that the encoder
 * knows, if there is one, is never taken for a typo. */
Query *query_new(const char *text, const Index *const *indexes, const Encoder *dictionary);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Takes over the packed vector, which may be NULL. */
void query_set_meaning(Query *query, GBytes *packed);

static inline struct query_word *query_word(const Query *query, guint number)
{
    return &g_array_index(query->words, struct query_word, number);
}

/* Whether it has a phrase from that group of data/words/search.txt. */
bool query_has(const Query *query, const char *group);

/* The same, and marks the words of those phrases as spent. */
bool query_spend_group(Query *query, const char *group);

void query_spend(Query *query, const char *word);

/* Whether the word may be what the question is about: it is not spent, and not mere shopping talk.
 */
bool query_is_open(const struct query_word *word);
guint query_count_open(const Query *query);

/* "How long does it take?", "What's the cost?" */
bool query_asks_only_measures(const Query *query);

/* How rare a term is in the indexes. */
float query_rarity(const Index *const *indexes, guint32 term);

/* For each unit, the share of the query's words that it has, by their rarity. From 0 to 1. */
float *query_match_words(const Query *query, const Index *index);

/* The same within the products that were named, where the name tells no sentence from another. */
float *query_match_unspent_words(const Query *query, const Index *index);

/* One score from that share and the unit's meaning. */
float query_blend(const Query *query, const Index *index, guint32 unit, float words);

/* The best few of many. `hits` has room for `most`, and is kept in order, best first. */
struct hit {
    guint32 unit;
    float score;
};
void hits_offer(struct hit *hits, size_t *count, size_t most, struct hit hit);
