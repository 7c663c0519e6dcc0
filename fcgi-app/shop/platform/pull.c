#include "shop/platform/pull.h"

#include "shop/platform/errands.h"
#include "shop/platform/platform.h"
#include "shop/platform/records.h"

/* A change may be committed, or become searchable, this long after the date that it bears. */
#define OVERLAP_S 60
/* The resources take turns, so that years of orders do not keep today's stock waiting. */
#define PAGES_A_TURN 20

struct pull {
    Db *db;
    Platform *platform;
    const char *resource;
    bool is_done;
};

static json_object *read_cursor(const struct pull *pull, GError **error)
{
    return db_call(pull->db, "select intake.cursor($1)", DB_ARGS(pull->resource), error);
}

static bool move_cursor(const struct pull *pull, gint64 since, json_object *reading,
                        const char *total, GError **error)
{
    return db_run(pull->db, "select intake.move_cursor($1, $2, $3, $4, $5)",
                  DB_ARGS(platform_stamp(pull->platform), pull->resource, DB_INT(since),
                          reading ? json_dump(reading) : NULL, total),
                  error);
}

/*
 * The time up to which a listing begun now will be whole. Dates are in whole seconds, so the newest
 * one must be over. A date in the future must not become the cursor.
 */
static gint64 settled_time(Platform *platform, gint64 newest)
{
    gint64 now = http_last_date(platform->http);

    if (newest >= now)
        connector_pause(platform, 1000);
    return MIN(newest, now);
}

static bool read_page(const struct pull *pull, gint64 since, json_object *reading, GError **error)
{
    const struct listing listing = {pull->resource, .since = since ? since - OVERLAP_S : 0,
                                    .position = json_get(reading, "position")};
    g_autoptr(json_object) page = pull->platform->connector->list(pull->platform, &listing, error);

    if (!page) {
        /* A position can go out of date. Then the listing begins anew. */
        if (listing.position && (*error)->code == ERROR_UNREADABLE) {
            json_set(reading, "position", NULL);
            move_cursor(pull, since, reading, NULL, NULL);
        }
        return false;
    }
    json_set(reading, "position", json_object_get(json_get(page, "next")));
    return records_store(pull->db, pull->platform, pull->resource, json_get(page, "records"), NULL,
                         error) &&
           (!json_get(page, "touched") ||
            db_run(pull->db, "select intake.wish($1, $2)",
                   DB_ARGS(pull->resource, json_dump(json_get(page, "touched"))), error));
}

/* Reads a turn's worth of a listing, and notes after each page how far it has got. */
static bool read_on(struct pull *pull, gint64 since, json_object *reading, GError **error)
{
    for (int pages = 0; pages < PAGES_A_TURN && !pull->is_done; pages++) {
        if (!read_page(pull, since, reading, error))
            return false;
        pull->is_done = !json_get(reading, "position");
        if (!(pull->is_done ? move_cursor(pull, json_get_int(reading, "until"), NULL, NULL, error)
                            : move_cursor(pull, since, reading, NULL, error)) ||
            !errands_run(pull->db, pull->platform, error))
            return false;
    }
    return true;
}

/* Reads again what a page of bare ids and our records disagree on. Lowers `*below` to its end. */
static bool compare_page(const struct pull *pull, json_object *page, gint64 *below, GError **error)
{
    g_autoptr(json_object) ids = records_ids(json_get(page, "records"));
    g_autoptr(json_object) odd = db_call(
        pull->db, "select intake.compare_ids($1, $2, $3, $4)",
        DB_ARGS(pull->resource, json_dump(ids), DB_INT(*below), DB_FLAG(!json_get(page, "next"))),
        error);

    *below = json_get_int(odd, "least");
    return odd &&
           errands_read_again(pull->db, pull->platform, pull->resource, json_get(odd, "ids"),
                              error) &&
           errands_run(pull->db, pull->platform, error);
}

/*
 * No listing shows a deletion, but the total does. Then ids are compared from the newest down,
 * until the totals agree. A difference that this does not explain is not looked for again.
 */
static bool find_missing(const struct pull *pull, const char *total, GError **error)
{
    g_autoptr(json_object) page = NULL;

    for (gint64 below = G_MAXINT64; total; total = json_get_text(page, "total")) {
        g_autoptr(json_object) cursor = read_cursor(pull, error);
        if (!cursor)
            return false;
        if (!g_strcmp0(json_get_text(cursor, "expected"), total) ||
            (page && !json_get(page, "next")))
            return db_run(pull->db, "select intake.accept_total($1, $2)",
                          DB_ARGS(pull->resource, total), error);

        g_autoptr(json_object) previous = g_steal_pointer(&page);
        const struct listing listing = {pull->resource, .is_bare = true,
                                        .position = json_get(previous, "next")};
        page = pull->platform->connector->list(pull->platform, &listing, error);
        if (!page || !compare_page(pull, page, &below, error))
            return false;
    }
    return true;
}

static bool take_turn(struct pull *pull, GError **error)
{
    g_autoptr(json_object) cursor = read_cursor(pull, error);
    if (!cursor)
        return false;

    /* Much may have changed since this listing was begun, so another look follows its end. */
    gint64 since = json_get_int(cursor, "since");
    pull->is_done = false;
    if (json_get(cursor, "reading")) {
        bool was_read = read_on(pull, since, json_get(cursor, "reading"), error);
        pull->is_done = false;
        return was_read;
    }

    g_autoptr(json_object) seen =
        pull->platform->connector->glance(pull->platform, pull->resource, since, error);
    if (!seen)
        return false;

    pull->is_done = json_get_bool(cursor, "is_loaded") && json_get_int(seen, "newest") <= since;
    if (!pull->is_done) {
        g_autoptr(json_object) reading = json_object_new_object();

        json_set_int(reading, "until", settled_time(pull->platform, json_get_int(seen, "newest")));
        if (!move_cursor(pull, since, reading, json_get_text(seen, "total"), error) ||
            !read_on(pull, since, reading, error))
            return false;
    }
    return !pull->is_done || find_missing(pull, json_get_text(seen, "total"), error);
}

/* Orders come first, so that a fall in stock can be put down to a sale. */
bool pull_changes(Db *db, Platform *platform, GError **error)
{
    struct pull pulls[] = {
        {db, platform, "orders"}, {db, platform, "products"}, {db, platform, "pages"}};
    bool is_done;

    do {
        is_done = true;
        for (size_t i = 0; i < G_N_ELEMENTS(pulls); i++) {
            if (!take_turn(&pulls[i], error))
                return false;
            is_done &= pulls[i].is_done;
        }
    } while (!is_done);
    return true;
}
