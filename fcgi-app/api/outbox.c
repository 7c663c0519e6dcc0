/* The outbox as its owner sees it, and the webhooks' endpoints. */
#include "base/secret.h"
#include "server/route.h"

static json_object *list_outbox(struct request *req, GError **error)
{
    json_object *outbox = db_call(req->db, "select staff.list_outbox($1, $2)",
                                  DB_ARGS(req->session, request_query(req, "status")), error);
    if (outbox)
        json_set_text(outbox, "mail_from",
                      req->settings->smtp_url ? req->settings->mail_from : NULL);
    return outbox;
}

static json_object *retry(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.retry_deliveries($1, $2)",
                   DB_ARGS(req->session, request_field(req, "id")), error);
}

static json_object *discard(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.discard_delivery($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *add_endpoint(struct request *req, GError **error)
{
    g_autofree char *secret = secret_token(32);

    return db_call(
        req->db, "select staff.add_endpoint($1, $2, $3, $4)",
        DB_ARGS(req->session, request_field(req, "url"), request_field(req, "topics"), secret),
        error);
}

static json_object *remove_endpoint(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_endpoint($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

const struct route outbox_routes[] = {
    {"GET", "/api/staff/outbox", ACCESS_OWNER, list_outbox},
    {"POST", "/api/staff/outbox/retry", ACCESS_OWNER, retry, FIELDS({"id", FIELD_INTEGER})},
    {"POST", "/api/staff/outbox/:id/discard", ACCESS_OWNER, discard},
    {"POST", "/api/staff/webhooks", ACCESS_OWNER, add_endpoint,
     FIELDS({"url", FIELD_TEXT, .required = true, .max_chars = 2000}, {"topics", FIELD_LIST})},
    {"POST", "/api/staff/webhooks/:id/remove", ACCESS_OWNER, remove_endpoint},
    {0},
};
