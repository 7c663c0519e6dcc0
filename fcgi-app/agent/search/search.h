/* One search in progress. Private to this folder: see finding.h. */
#pragma once

#include "agent/search/library.h"
#include "agent/turn.h"
#include "search/naming.h"
#include "search/ranking.h"

/* The chance that the best candidate answers, from which an answer is given in each manner. */
#define SURE 0.45F
#define LIKELY 0.1F
#define DOUBTFUL 0.05F

#define THEMED 0.3F /* the chance, from which a question is on one of the usual themes */

#define FACT_WORDS 48
#define REASON_WORDS 22 /* for each product of several */
#define MOST_SUGGESTED 3
#define MOST_LISTED 8

typedef struct search {
    Turn *turn;
    const Index *texts, *products;
    bool is_for_model; /* which reads more for itself, and must not wait for the reranker */
    bool is_unplaced;  /* see struct placing */
    bool is_part;      /* the message asks more than this */

    Query *query;
    struct wish wish;
    float shopping; /* the chance, by its wording, that it asks for a product */
    Naming *naming;
    struct expectation expected; /* set by search_rank() */

    /* What it is about, by name or by what was said before. */
    GArray *subject;         /* the numbers of products; may be empty */
    bool is_subject_sure;    /* and not merely a word that some titles have */
    bool is_subject_new;     /* named in this question */
    bool might_stay;         /* it was not taken to be about the product last shown, but could be */
    bool has_size;           /* it has been narrowed to the sizes asked for: see search/sizes.h */
    json_object *choice;     /* of variants, in the question before; borrowed */
    const struct unit *last; /* the passage that it follows up, or NULL */
    bool repeats_last;       /* it asks nothing that another passage would answer */

    json_object *result;
    GError *error; /* the first; whatever follows it does nothing */
} Search;

/* subject.c: sets `naming` and the subject. With `stays`, that is the first product last shown. */
void search_find_subject(Search *search, bool stays);

/* Notes in the dialogue's state what the result shows. */
void search_remember(Search *search);

/* passages.c: adds candidates from the texts, from the likeliest on. Returns the words it used. */
int search_show_passages(Search *search, const GArray *candidates, int words, guint most);
void search_show_passage(Search *search, guint32 number, int *words, bool is_extra);
bool search_shows(const Search *search, guint32 unit);

/* exception.c: adds the exception for the subject's one product, if any, and counts its words. */
bool search_show_exception(Search *search, const struct candidate *rule, int *words);

/* products.c: each sets the result's `sureness`. */
void search_about_subject(Search *search);
void search_show_subject(Search *search);
void search_openly(Search *search);

/* browse.c: so do these. */
void search_for_similar(Search *search);
void search_browse(Search *search);

/* showing.c */
const char *search_title_of(const Search *search, guint32 product);
size_t search_count_products(const Search *search);
void search_set_manner(Search *search, const char *manner);

/* NULL if the product has gone. The second adds the offer to the result, which owns it. */
json_object *search_find_offer(Search *search, const char *title);
json_object *search_show_product(Search *search, const char *title);

/* Quotes the product's candidates, then its description from the start, as far as `words` go. */
void search_quote(const Search *search, json_object *offer, guint32 product,
                  const GArray *candidates, int words);

/* finding.c */
GArray *search_rank(Search *search, const Query *query, const GArray *subject);
void search_set_chance(Search *search, float chance);

/* Whether the answer to an earlier question of this message has the text, in that list and member.
 */
bool search_has_shown(const Search *search, const char *list, const char *member, const char *text);

static inline const struct candidate *candidate_at(const GArray *candidates, guint number)
{
    return &g_array_index(candidates, struct candidate, number);
}

/* The likeliest candidate from that index, or one with no chance. */
const struct candidate *search_best_of(const GArray *candidates, const Index *index);

/* Whether a candidate is likely enough beside the best to be shown with it. */
bool search_is_close(const struct candidate *candidate, const struct candidate *best, float ratio);
