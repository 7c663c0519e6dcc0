/* Which products a question names, by words of their titles or of their categories and tags. */
#pragma once

#include "search/query.h"

typedef struct naming {
    float *strengths; /* for each product: how surely it is named, from 0 to 1 */
    GArray *products; /* the numbers of those that are named best, in the order of the question */
    float strength;   /* theirs */
    guint groups;     /* how many separate names there are: "the kettle or the grinder" has two */
    char *named;      /* the words of those names */
    char *unnamed;    /* the question, with "item" for words that are nothing but a name */
    char *bare;       /* the same, with "item" for all the words of the one product's title */
} Naming;

/*
 * If a name is sure enough for `products`, its words are marked as spent. `asks_offer` tells that
 * the question is for some product's price or stock, so that any word of a title may be its name.
 */
Naming *naming_read(Query *query, const Index *products, const Index *texts, bool asks_offer);
void naming_free(Naming *naming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Naming, naming_free)

/*
 * For each unit of the texts, how surely it speaks of the `subject`, from 0 to 1: the rarity of the
 * rarest word that it shares with one product's title and labels, or with the words that named
 * several. A word such as "reduced" speaks of a product that is on sale.
 */
float *naming_mentions(const Naming *naming, const GArray *subject, const Index *products,
                       const Index *texts);
