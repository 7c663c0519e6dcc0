#include "shop/platform/records.h"

#include <string.h>

#include "intake/import/platform.h"
#include "shop/load.h"
#include "shop/pages.h"
#include "shop/platform/platform.h"
#include "shop/spool.h"

struct batch {
    const char *platform, *resource;
    json_object *records;
    bool is_fresh; /* read just now, whereas a webhook may be old */
};

static bool load_rows(Db *db, const struct batch *batch, json_object *rows, GError **error)
{
    const char *text = json_dump(rows);
    g_autoptr(Spool) file = spool_new(error);
    g_autoptr(json_object) report = json_object_new_object();
    const struct load load = {
        .kind = import_kind_find(batch->resource, NULL),
        .options = {.decimal = "point"},
        .begin = "select intake.begin_platform_import($1, $2)",
        .begin_args = DB_ARGS(batch->resource, batch->platform),
    };

    return file && spool_write(file, text, strlen(text), error) &&
           load_file(db, &load, fileno(file), report, error);
}

static bool merge_pages(Db *db, const struct batch *batch, GError **error)
{
    JSON_FOREACH (page, batch->records) {
        g_autofree char *source =
            g_strconcat(batch->platform, ":", json_get_text(page, "id"), NULL);

        if (!page_store_html(db, source, json_get_text(page, "title"), json_get_text(page, "url"),
                             json_get_text(page, "html") ?: "", error))
            return false;
    }
    return true;
}

/* Inside the caller's transaction. */
static bool merge(Db *db, const struct batch *batch, GError **error)
{
    if (g_str_equal(batch->resource, "pages"))
        return merge_pages(db, batch, error);

    g_autoptr(json_object) screened =
        db_call(db, "select intake.screen_records($1, $2, $3, $4)",
                DB_ARGS(batch->platform, batch->resource, json_dump(batch->records),
                        DB_FLAG(batch->is_fresh)),
                error);
    json_object *rows = json_get(screened, "rows");

    return screened && (!rows || load_rows(db, batch, rows, error)) &&
           db_run(db, "select intake.link_records($1, $2, $3, $4)",
                  DB_ARGS(batch->platform, batch->resource,
                          json_dump(json_get(screened, "records")), DB_FLAG(batch->is_fresh)),
                  error);
}

static bool end_transaction(Db *db, bool is_good, GError **error)
{
    if (is_good)
        return db_commit(db, error);
    db_rollback(db);
    return false;
}

/* The fault of the data, so that trying again would not help. */
static bool is_bad_data(const GError *error)
{
    const struct error_detail *detail = error_detail(error);

    return error_is_refusal(error) || (detail && detail->cause >= CAUSE_DUPLICATE);
}

json_object *records_ids(json_object *records)
{
    json_object *ids = json_object_new_array();

    JSON_FOREACH (record, records)
        json_object_array_add(ids, json_object_get(json_get(record, "id")));
    return ids;
}

/* With a refusal, only that is stored. */
static bool commit_batch(Db *db, const Platform *platform, const struct batch *batch,
                         const char *refusal, GError **error)
{
    g_autoptr(json_object) ids = records_ids(batch->records);

    return db_begin(db, error) &&
           end_transaction(db,
                           db_run(db, "select intake.keep_platform($1)",
                                  DB_ARGS(platform_stamp(platform)), error) &&
                               (refusal || merge(db, batch, error)) &&
                               db_run(db, "select intake.note_records($1, $2, $3)",
                                      DB_ARGS(batch->resource, json_dump(ids), refusal), error),
                           error);
}

/* Halves a batch that is refused until the record at fault stands alone. */
static bool store(Db *db, const Platform *platform, struct batch batch, GError **error)
{
    json_object *records = batch.records;
    size_t count = json_length(records);
    g_autoptr(GError) failure = NULL;

    if (!count || commit_batch(db, platform, &batch, NULL, &failure))
        return true;
    if (!is_bad_data(failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (count == 1)
        return commit_batch(db, platform, &batch, platform_trouble(failure), error);

    for (size_t half = 0; half < 2; half++) {
        g_autoptr(json_object) some = batch.records = json_object_new_array();

        for (size_t i = half * count / 2; i < (half + 1) * count / 2; i++)
            json_object_array_add(some, json_object_get(json_at(records, i)));
        if (!store(db, platform, batch, error))
            return false;
    }
    return true;
}

bool records_store(Db *db, const Platform *platform, const char *resource, json_object *records,
                   json_object *asked, GError **error)
{
    const struct batch batch = {platform->connector->name, resource, records, .is_fresh = true};
    g_autoptr(json_object) gone = json_object_new_array();

    JSON_FOREACH (id, asked) {
        bool is_there = false;

        JSON_FOREACH (record, records)
            is_there |= json_get_int(record, "id") == json_object_get_int64(id);
        if (!is_there)
            json_object_array_add(gone, json_object_get(id));
    }
    return (!json_length(gone) ||
            db_run(db, "select intake.remove_records($2, $3, $4) from intake.keep_platform($1)",
                   DB_ARGS(platform_stamp(platform), batch.platform, resource, json_dump(gone)),
                   error)) &&
           store(db, platform, batch, error);
}

json_object *records_of_delivery(const char *resource, json_object *body)
{
    if (g_str_equal(resource, "orders"))
        return platform_order_record(json_get(body, "order") ?: body);
    return platform_product_record(json_get(body, "product") ?: body);
}

static bool merge_delivery(Db *db, json_object *delivery, bool *was_news, GError **error)
{
    g_autoptr(json_object) records = json_object_new_array();
    const struct batch batch = {json_get_text(delivery, "platform"),
                                json_get_text(delivery, "resource"), records};
    if (!batch.platform)
        return true;

    json_object_array_add(records, json_object_get(json_get(delivery, "record")));
    if (!json_get_bool(delivery, "is_deletion"))
        return merge(db, &batch, error);

    g_autoptr(json_object) ids = records_ids(records);
    g_autoptr(json_object) found =
        db_call(db, "select intake.remove_records($1, $2, $3)",
                DB_ARGS(batch.platform, batch.resource, json_dump(ids)), error);
    if (found && was_news)
        *was_news = json_object_get_boolean(found);
    return found;
}

bool records_apply_delivery(Db *db, const char *id, bool *was_news, GError **error)
{
    if (!db_begin(db, error))
        return false;

    g_autoptr(json_object) delivery =
        db_call(db, "select intake.take_delivery($1)", DB_ARGS(id), error);
    if (end_transaction(db, delivery && merge_delivery(db, delivery, was_news, error), error))
        return true;
    if (is_bad_data(*error))
        db_run(db,
               "select intake.note_refusal(d ->> 'platform', $2) from intake.take_delivery($1) d "
               "where d is not null",
               DB_ARGS(id, platform_trouble(*error)), NULL);
    return false;
}
