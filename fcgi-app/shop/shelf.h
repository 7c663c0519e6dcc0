/* Makes the search indexes from what is in the database. sql/functions/knowledge/shelves.sql. */
#pragma once

#include "db/db.h"
#include "search/index.h"
#include "shop/meanings.h"

enum shelf {
    SHELF_TEXTS,
    SHELF_PRODUCTS,
    SHELF_COUNT
};
extern const char *const shelf_names[SHELF_COUNT];

/* One shelf, and a connection with the jobs' login. All is borrowed. */
struct shelver {
    enum shelf shelf;
    Db *db;
    struct meanings meanings;
};

/* Where this host keeps a shelf's index. `state` is its member of common.search_shelves(). */
char *shelf_path(const Settings *settings, json_object *state);

/* Whether the index, which may be NULL, is of that state and has this model's vectors. */
bool shelf_is_current(const Index *index, json_object *state, const struct meanings *meanings);

/* Writes the shelf to an empty file, which it takes over. `previous` lends its vectors. */
Index *shelf_build(const struct shelver *shelver, json_object *state, const Index *previous,
                   int file, GError **error);

/* Fills in vectors, the stored ones first, until none is missing or the monotonic time is up. */
bool shelf_encode(const struct shelver *shelver, Index *index, gint64 until, GError **error);

guint32 shelf_count_unencoded(const Index *index);

/* Tells the database how far the index is, which was read at that monotonic time. */
bool shelf_report(const struct shelver *shelver, const Index *index, gint64 read_at,
                  GError **error);

/*
 * After an import: waits until a running shop finds what was stored by its words and, unless there
 * are over 5,000 sentences to encode, by meaning too. `show`, which may be NULL, is told how many
 * are left. Gives up silently after `patience_s`, as the import itself has succeeded.
 */
void shelf_await(Db *db, int patience_s, void (*show)(gint64 left));
