#include "shop/platform/errands.h"

#include "base/log.h"
#include "shop/platform/platform.h"
#include "shop/platform/records.h"

#define IDS_AT_ONCE 50

/* Returns the records, which it has stored. */
static json_object *refresh(Db *db, Platform *platform, const char *resource, json_object *ids,
                            GError **error)
{
    g_autoptr(json_object) records = json_object_new_array();
    g_autoptr(json_object) position = NULL;

    do {
        const struct listing listing = {resource, .ids = ids, .position = position};
        g_autoptr(json_object) page = platform->connector->list(platform, &listing, error);

        if (!page)
            return NULL;
        JSON_FOREACH (record, json_get(page, "records"))
            json_object_array_add(records, json_object_get(record));
        json_object_put(position);
        position = json_object_get(json_get(page, "next"));
    } while (position);
    return records_store(db, platform, resource, records, ids, error) ? g_steal_pointer(&records)
                                                                      : NULL;
}

bool errands_read_again(Db *db, Platform *platform, const char *resource, json_object *ids,
                        GError **error)
{
    for (size_t at = 0; at < json_length(ids); at += IDS_AT_ONCE) {
        g_autoptr(json_object) some = json_object_new_array();

        for (size_t i = at; i < MIN(at + IDS_AT_ONCE, json_length(ids)); i++)
            json_object_array_add(some, json_object_get(json_at(ids, i)));

        g_autoptr(json_object) records = refresh(db, platform, resource, some, error);
        if (!records)
            return false;
    }
    return true;
}

/* A failure to read is no answer to the task, so it is never a refusal. */
static json_object *refresh_order(Db *db, Platform *platform, json_object *claim, GError **error)
{
    g_autoptr(json_object) ids = json_object_new_array();
    g_autoptr(GError) failure = NULL;

    if (!json_get(claim, "order"))
        return g_steal_pointer(&ids);
    json_object_array_add(ids, json_object_get(json_get(claim, "order")));
    return refresh(db, platform, "orders", ids, &failure)
               ?: fail(error, ERROR_UNAVAILABLE, "%s", platform_trouble(failure));
}

static bool perform(Platform *platform, json_object *task, GError **error)
{
    const struct connector *connector = platform->connector;
    const char *kind = json_get_text(task, "kind");

    if (!kind)
        return true;
    if (g_str_equal(kind, "cancel"))
        return connector->cancel(platform, task, error);
    if (g_str_equal(kind, "address"))
        return connector->readdress(platform, task, error);
    if (g_str_equal(kind, "refund"))
        return connector->refund(platform, task, error);
    return connector->move_stock(platform, task, error);
}

/* The order is read before, since it may have shipped, and after, to tell the customer the truth.
 */
static bool carry_out(Db *db, Platform *platform, json_object *claim, GError **error)
{
    g_autoptr(json_object) before = refresh_order(db, platform, claim, error);
    if (!before)
        return false;
    if (json_get(claim, "order") && !json_length(before))
        return fail(error, ERROR_NOT_FOUND, "%s does not show this order any more.",
                    platform->connector->title);

    g_autoptr(json_object) task =
        db_call(db, "select intake.start_task($2, $3) from intake.keep_platform($1)",
                DB_ARGS(platform_stamp(platform), json_get_text(claim, "id"),
                        json_get_text(json_at(before, 0), "refund_notes")),
                error);
    if (!task || !perform(platform, task, error))
        return false;

    g_autoptr(json_object) after = refresh_order(db, platform, claim, error);
    return after;
}

/* Sets `*was_due` if there was a task. */
static bool run_task(Db *db, Platform *platform, bool *was_due, GError **error)
{
    g_autoptr(json_object) claim = db_call(db, "select intake.claim_task()", DB_NO_ARGS, error);
    const char *id = json_get_text(claim, "id");
    g_autoptr(GError) failure = NULL;

    if (!(*was_due = id))
        return claim;
    if (!carry_out(db, platform, claim, &failure))
        log_error("platform task %s: %s", id, failure->message);
    return db_run(db, "select intake.settle_task($1, $2, $3)",
                  DB_ARGS(id, failure ? platform_trouble(failure) : NULL,
                          DB_FLAG(failure && error_is_refusal(failure))),
                  error);
}

static bool grant_wishes(Db *db, Platform *platform, bool *was_due, GError **error)
{
    g_autoptr(json_object) wishes = db_call(db, "select intake.claim_wishes()", DB_NO_ARGS, error);
    const char *resource = json_get_text(wishes, "resource");
    g_autoptr(GError) failure = NULL;

    if (!(*was_due = resource))
        return wishes;
    if (errands_read_again(db, platform, resource, json_get(wishes, "ids"), &failure))
        return db_run(db, "select intake.grant_wishes($1)",
                      DB_ARGS(json_get_text(wishes, "serials")), error);
    log_error("platform: %s", failure->message);
    *was_due = false;
    return true;
}

bool errands_run(Db *db, Platform *platform, GError **error)
{
    for (bool was_due = true; was_due && connector_pause(platform, 0);) {
        if (!run_task(db, platform, &was_due, error) ||
            (!was_due && !grant_wishes(db, platform, &was_due, error)))
            return false;
    }
    return true;
}
