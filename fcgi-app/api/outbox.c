/* The outbox as its owner sees it, the webhooks' endpoints, and each colleague's alerts. */
#include "base/secret.h"
#include "server/route.h"

static json_object *list_outbox(struct request *req, GError **error)
{
    json_object *outbox = db_call(req->db, "select staff.list_outbox($1, $2)",
                                  DB_ARGS(req->session, request_query(req, "status")), error);
    if (outbox && req->settings->smtp_url)
        json_set_text(outbox, "mail_from", req->settings->mail_from);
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

    return db_call(req->db, "select staff.add_endpoint($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_field(req, "url"), request_field(req, "topics"),
                           request_field(req, "format"), secret),
                   error);
}

static json_object *remove_endpoint(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_endpoint($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *get_alerts(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_alert_choices($1)", DB_ARGS(req->session), error);
}

static json_object *choose_alert(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.choose_alert($1, $2, $3)",
                   DB_ARGS(req->session, request_field(req, "kind"), request_field(req, "pace")),
                   error);
}

const struct route outbox_routes[] = {
    {"GET", "/api/staff/outbox", ACCESS_OWNER, list_outbox},
    {"POST", "/api/staff/outbox/retry", ACCESS_OWNER, retry, FIELDS({"id", FIELD_INTEGER})},
    {"POST", "/api/staff/outbox/:id/discard", ACCESS_OWNER, discard},
    {"POST", "/api/staff/webhooks", ACCESS_OWNER, add_endpoint,
     FIELDS({"url", FIELD_TEXT, .required = true, .max_chars = 2000}, {"topics", FIELD_LIST},
            {"format", FIELD_TEXT})},
    {"POST", "/api/staff/webhooks/:id/remove", ACCESS_OWNER, remove_endpoint},
    {"GET", "/api/staff/me/alerts", ACCESS_STAFF, get_alerts},
    {"POST", "/api/staff/me/alerts", ACCESS_STAFF, choose_alert,
     FIELDS({"kind", FIELD_TEXT, .required = true}, {"pace", FIELD_TEXT, .required = true})},
    {0},
};
