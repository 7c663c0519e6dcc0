/* Colleagues, API tokens and the audit log. A new secret is in the reply once, and nowhere else. */
#include "base/secret.h"
#include "server/route.h"

static json_object *with_token(json_object *reply, const char *token)
{
    if (reply)
        json_set_text(reply, "token", token);
    return reply;
}

static json_object *list_team(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_team($1)", DB_ARGS(req->session), error);
}

static json_object *add_user(struct request *req, GError **error)
{
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);

    return with_token(db_call(req->db, "select staff.add_user($1, $2, $3, $4, $5)",
                              DB_ARGS(req->session, request_field(req, "email"),
                                      request_field(req, "name"), request_field(req, "role"), hash),
                              error),
                      token);
}

static json_object *issue_link(struct request *req, GError **error)
{
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);

    return with_token(db_call(req->db, "select staff.issue_link($1, $2, $3)",
                              DB_ARGS(req->session, request_path(req, "id"), hash), error),
                      token);
}

static json_object *add_token(struct request *req, GError **error)
{
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);

    return with_token(
        db_call(req->db, "select staff.add_token($1, $2, $3, $4)",
                DB_ARGS(req->session, request_field(req, "name"), request_field(req, "role"), hash),
                error),
        token);
}

static json_object *update_member(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.update_member($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "role"),
                           request_field(req, "is_active")),
                   error);
}

static json_object *list_audit(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_audit($1, $2)",
                   DB_ARGS(req->session, request_query(req, "after")), error);
}

const struct route team_routes[] = {
    {"GET", "/api/staff/team", ACCESS_STAFF, list_team},
    {"POST", "/api/staff/team", ACCESS_OWNER, add_user,
     FIELDS({"email", FIELD_TEXT, true, 254}, {"name", FIELD_TEXT, false, 80},
            {"role", FIELD_TEXT})},
    {"POST", "/api/staff/team/:id", ACCESS_OWNER, update_member,
     FIELDS({"role", FIELD_TEXT}, {"is_active", FIELD_FLAG})},
    {"POST", "/api/staff/team/:id/link", ACCESS_OWNER, issue_link},
    {"POST", "/api/staff/tokens", ACCESS_OWNER, add_token,
     FIELDS({"name", FIELD_TEXT, true, 80}, {"role", FIELD_TEXT})},
    {"GET", "/api/staff/audit", ACCESS_OWNER, list_audit},
    {0},
};
