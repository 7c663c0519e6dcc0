/* Which products a question names, by words of their titles or of their categories and tags. */
#pragma once

#include "search/query.h"

typedef struct naming {
    float *strengths; /* for each product: how surely it is named, from 0 to 1 */
    GArray *products; /* the numbers of those that are named best, in the order of the question */
    float strength;   /* theirs */
    guint groups;     /* how many separate names there are: "the kettle or the grinder" has two */
    char *unnamed;    /* the question, with "item" for words that are nothing but a name */
} Naming;

/* If a name is sure enough for `products`, its words are marked as spent. */
Naming *naming_read(Query *query, const Index *products, const Index *texts);
void naming_free(Naming *naming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Naming, naming_free)
