/* The connection to WooCommerce or Shopify, and what approvals owe it. */
#include "server/route.h"
#include "shop/platform/platform.h"
#include "text/postal_parts.h"

static json_object *with_origin(struct request *req, json_object *reply)
{
    if (reply)
        json_set_bool(reply, "is_in_settings", platform_is_set(req->settings));
    return reply;
}

static bool may_change(struct request *req, GError **error)
{
    return !platform_is_set(req->settings) ||
           fail(error, ERROR_CONFLICT,
                "The connection is in the server's settings, and can only be changed there.");
}

/* Whatever went wrong, the owner is the one who can mend it, so she is told. */
static bool try_keys(json_object *state, json_object *writes, GError **error)
{
    g_autoptr(Platform) platform = platform_new(state);
    g_autoptr(GError) failure = NULL;

    if (!platform)
        return fail(error, ERROR_CONFLICT, "No platform is connected.");
    platform->is_awaited = true;
    return platform_inspect(platform, writes, &failure) ||
           fail(error, ERROR_UNREADABLE, "%s", platform_trouble(failure));
}

static json_object *get_platform(struct request *req, GError **error)
{
    return with_origin(
        req, db_call(req->db, "select staff.get_platform($1)", DB_ARGS(req->session), error));
}

static json_object *connect_platform(struct request *req, GError **error)
{
    if (!may_change(req, error))
        return NULL;

    g_autoptr(json_object) state = platform_describe(
        request_field(req, "name"), request_field(req, "url"), request_field(req, "key"),
        request_field(req, "secret"), request_field(req, "token"), error);
    if (!state || !try_keys(state, NULL, error))
        return NULL;
    return with_origin(
        req,
        db_call(req->db, "select staff.connect_platform($1, $2, $3, $4, $5)",
                DB_ARGS(req->session, json_get_text(state, "name"), json_get_text(state, "url"),
                        json_dump(json_get(state, "keys")), json_dump(json_get(state, "facts"))),
                error));
}

static json_object *disconnect_platform(struct request *req, GError **error)
{
    if (!may_change(req, error))
        return NULL;
    return with_origin(req, db_call(req->db, "select staff.disconnect_platform($1)",
                                    DB_ARGS(req->session), error));
}

/* Turning it on is refused unless the keys may write. Turning it off needs no platform. */
static json_object *set_write_back(struct request *req, GError **error)
{
    if (json_get_bool(req->json, "orders") || json_get_bool(req->json, "stock")) {
        g_autoptr(json_object) state =
            db_call(req->db, "select intake.platform()", DB_NO_ARGS, error);

        if (!state || !try_keys(state, req->json, error) ||
            !db_run(req->db, "select intake.keep_pass($1, $2)",
                    DB_ARGS(json_get_text(state, "connected_at"), json_get_text(state, "pass")),
                    error))
            return NULL;
    }
    return with_origin(req, db_call(req->db, "select staff.set_write_back($1, $2, $3)",
                                    DB_ARGS(req->session, request_field(req, "orders"),
                                            request_field(req, "stock")),
                                    error));
}

static json_object *pull_soon(struct request *req, GError **error)
{
    return with_origin(
        req, db_call(req->db, "select staff.pull_soon($1)", DB_ARGS(req->session), error));
}

static json_object *list_tasks(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_tasks($1)", DB_ARGS(req->session), error);
}

static json_object *decide_task(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.decide_task($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_path(req, "verb")),
                   error);
}

/* A new address comes with a guess at its parts, for the approver to check. */
static json_object *get_plan(struct request *req, GError **error)
{
    json_object *plan = db_call(req->db, "select staff.get_request_plan($1, $2)",
                                DB_ARGS(req->session, request_path(req, "id")), error);
    const char *typed = json_get_text(plan, "typed_address");

    if (typed)
        json_set(plan, "address", postal_split(typed, json_get_text(plan, "old_address")));
    return plan;
}

static json_object *get_refunds(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_order_on_platform($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *refund(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.refund_order($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "amount"),
                           request_field(req, "refundable")),
                   error);
}

const struct route platform_routes[] = {
    {"GET", "/api/staff/platform", ACCESS_OWNER, get_platform},
    {"POST", "/api/staff/platform", ACCESS_OWNER, connect_platform,
     FIELDS({"name", FIELD_TEXT, true, 20}, {"url", FIELD_TEXT, true, 500},
            {"key", FIELD_TEXT, .max_chars = 200}, {"secret", FIELD_TEXT, .max_chars = 200},
            {"token", FIELD_TEXT, .max_chars = 200}),
     .is_repeatable = true},
    {"DELETE", "/api/staff/platform", ACCESS_OWNER, disconnect_platform},
    {"POST", "/api/staff/platform/write-back", ACCESS_OWNER, set_write_back,
     FIELDS({"orders", FIELD_FLAG}, {"stock", FIELD_FLAG}), .is_repeatable = true},
    {"POST", "/api/staff/platform/pull", ACCESS_OWNER, pull_soon},
    {"GET", "/api/staff/tasks", ACCESS_STAFF, list_tasks},
    {"POST", "/api/staff/tasks/:id/:verb", ACCESS_STAFF, decide_task},
    {"GET", "/api/staff/requests/:id/plan", ACCESS_STAFF, get_plan},
    {"GET", "/api/staff/orders/:id/refunds", ACCESS_STAFF, get_refunds},
    {"POST", "/api/staff/orders/:id/refunds", ACCESS_OWNER, refund,
     FIELDS({"amount", FIELD_NUMBER, true}, {"refundable", FIELD_NUMBER, true})},
    {0},
};
