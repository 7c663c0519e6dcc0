/* Finds the units of the indexes that may answer a question, and judges how likely each is to. */
#pragma once

#include "search/encoder.h"
#include "search/naming.h"
#include "search/themes.h"
#include "search/wish.h"

/* What is known before the search. All is borrowed. */
struct inquiry {
    const Query *query;
    const Index *texts, *products; /* either may be NULL */
    const Encoder *reranker;       /* may be NULL */

    struct expectation expected;
    float shopping;        /* the chance, by its wording, that it asks for a product */
    const Naming *naming;  /* may be NULL if there is no subject */
    const GArray *subject; /* the products that it is about, to the exclusion of others; or NULL */
    const struct wish *wish; /* may be NULL */
    const struct unit *last; /* of the texts: the answer that it follows up; or NULL */
    size_t most_entries;     /* if set, so many FAQ entries are wanted, and no pages */
};

struct candidate {
    const Index *index;
    guint32 unit;
    float meaning, words; /* how like the question it is */
    float fit;            /* with the answer that is expected */
    float mention;        /* of the product that is asked about, by a passage */
    float vote, outvoted; /* for its FAQ entry, and how far that is behind the first */
    float relevance;      /* by the reranker, or else as guessed from the above */
    float chance;         /* that it answers */
};

/* The candidates, likeliest first. A paragraph has one at most, and so has a product not asked
 * about. */
GArray *ranking_find(const struct inquiry *inquiry);

static inline const struct unit *candidate_unit(const struct candidate *candidate)
{
    return &candidate->index->units[candidate->unit];
}

static inline const struct source *candidate_source(const struct candidate *candidate)
{
    return &candidate->index->sources[candidate_unit(candidate)->source];
}
