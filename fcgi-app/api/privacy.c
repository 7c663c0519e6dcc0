/* Retention, export and erasure. An address travels in the body, since URLs get logged. */
#include "server/route.h"
#include "shop/mail_account.h"

static json_object *with_policy(struct request *req, json_object *privacy)
{
    const char *lookup = req->settings->order_lookup;

    if (privacy) {
        json_set_text(privacy, "order_lookup",
                      lookup                              ? lookup
                      : json_get_bool(privacy, "is_demo") ? "open"
                                                          : "verified");
        json_set_bool(privacy, "can_mail", mail_account_can_send(req->settings, req->db));
    }
    return privacy;
}

static json_object *read_privacy(struct request *req, GError **error)
{
    return with_policy(
        req, db_call(req->db, "select staff.privacy_settings($1)", DB_ARGS(req->session), error));
}

static json_object *set_retention(struct request *req, GError **error)
{
    return with_policy(req, db_call(req->db, "select staff.set_retention($1, $2)",
                                    DB_ARGS(req->session, request_field(req, "days")), error));
}

static json_object *renew_secret(struct request *req, GError **error)
{
    return with_policy(req, db_call(req->db, "select staff.renew_identity_secret($1)",
                                    DB_ARGS(req->session), error));
}

static json_object *find_customer(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.find_customer($1, $2)",
                   DB_ARGS(req->session, request_field(req, "email")), error);
}

static json_object *export_customer(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.export_customer($1, $2, $3)",
                   DB_ARGS(req->session, request_field(req, "email"), request_field(req, "also")),
                   error);
}

static json_object *erase_customer(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.erase_customer($1, $2, $3)",
                   DB_ARGS(req->session, request_field(req, "email"), request_field(req, "also")),
                   error);
}

static const struct field customer[] = {
    {"email", FIELD_TEXT, .required = true, .max_chars = 254},
    {"also", FIELD_LIST},
    {0},
};

const struct route privacy_routes[] = {
    {"GET", "/api/staff/privacy", ACCESS_OWNER, read_privacy},
    {"POST", "/api/staff/privacy/retention", ACCESS_OWNER, set_retention,
     FIELDS({"days", FIELD_INTEGER})},
    {"POST", "/api/staff/privacy/identity-secret", ACCESS_OWNER, renew_secret},
    {"POST", "/api/staff/privacy/find", ACCESS_OWNER, find_customer, customer,
     .is_repeatable = true},
    {"POST", "/api/staff/privacy/export", ACCESS_OWNER, export_customer, customer,
     .is_repeatable = true},
    {"POST", "/api/staff/privacy/erase", ACCESS_OWNER, erase_customer, customer,
     .is_repeatable = true},
    {0},
};
