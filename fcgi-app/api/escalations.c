/* Live chats, from the staff's side. The console polls; no request here waits. */
#include "server/route.h"

static json_object *pulse(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.pulse($1)", DB_ARGS(req->session), error);
}

static json_object *set_presence(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.set_presence($1, $2)",
                   DB_ARGS(req->session, request_field(req, "online")), error);
}

static json_object *list_escalations(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_escalations($1, $2)",
                   DB_ARGS(req->session, request_query(req, "status")), error);
}

static json_object *get_escalation(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_escalation($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_query(req, "after")),
                   error);
}

static json_object *claim(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.claim_escalation($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *reply(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.reply_to_escalation($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "message")),
                   error);
}

static json_object *release(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.release_escalation($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "ticket")),
                   error);
}

const struct route escalation_routes[] = {
    {"GET", "/api/staff/pulse", ACCESS_STAFF, pulse},
    {"POST", "/api/staff/presence", ACCESS_STAFF, set_presence,
     FIELDS({"online", FIELD_FLAG, true})},
    {"GET", "/api/staff/escalations", ACCESS_STAFF, list_escalations},
    {"GET", "/api/staff/escalations/:id", ACCESS_STAFF, get_escalation},
    {"POST", "/api/staff/escalations/:id/claim", ACCESS_STAFF, claim},
    {"POST", "/api/staff/escalations/:id/replies", ACCESS_STAFF, reply,
     FIELDS({"message", FIELD_TEXT, true, 8000})},
    {"POST", "/api/staff/escalations/:id/release", ACCESS_STAFF, release,
     FIELDS({"ticket", FIELD_FLAG})},
    {0},
};
