/* A worker's view of the search indexes. */
#pragma once

#include "agent/services.h"
#include "search/query.h"
#include "shop/shelf.h"

typedef struct library {
    Index *indexes[SHELF_COUNT + 1]; /* none is NULL after a refresh, but the last */
    Labeller *topics;                /* see enum topic */
    Index *themes;                   /* see themes.h; NULL without the built-in encoder */
    /*
     * A jobs process on this host keeps the indexes. Otherwise, as for `shopdesk ask`, whoever
     * finds one out of date makes a private one.
     */
    bool is_kept;
    json_object *shelves; /* the latest reply of common.search_shelves() */
    struct outage *outage;
} Library;

/* What a question is about, going by its wording alone. Learnt from data/words/topics.txt. */
enum topic {
    TOPIC_PRODUCTS,
    TOPIC_SHOP,
    TOPIC_COUNT
};

Library *library_new(const Services *services, GError **error);
void library_free(Library *library);

/* Maps the newest indexes. A recent `search_version` from agent.begin_turn mostly spares a query.
 */
bool library_refresh(Services *services, json_object *version, GError **error);

/* With its meaning, if that can be had. */
Query *library_query(Services *services, const char *text);
