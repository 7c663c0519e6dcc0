/* A text to search for, and the first, quick ranking of an index's units against it. */
#pragma once

#include "search/index.h"

struct query_word {
    char *word; /* as it was probably meant */
    guint32 term;
    float rarity; /* from near 0 for a word in every unit to 1 for one in none */
    bool is_common, is_known;
};

typedef struct query {
    char *text;
    GArray *words;         /* of struct query_word */
    struct vector meaning; /* for the caller to set */
} Query;

/* Mends and weighs the words by the indexes, which are ended by NULL. */
Query *query_new(const char *text, const Index *const *indexes);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

static inline struct query_word *query_word(const Query *query, guint number)
{
    return &g_array_index(query->words, struct query_word, number);
}

/* How rare a term is in the indexes. */
float query_rarity(const Index *const *indexes, guint32 term);

/* For each unit, the share of the query's words that it has, by their rarity. From 0 to 1. */
float *query_match_words(const Query *query, const Index *index);

/* One score from that share and the unit's meaning. */
float query_blend(const Query *query, const Index *index, guint32 unit, float words);

/* The best few of many. `hits` has room for `most`, and is kept in order, best first. */
struct hit {
    guint32 unit;
    float score;
};
void hits_offer(struct hit *hits, size_t *count, size_t most, struct hit hit);
