/* Customers' requests wait in the queue of proposals, but any colleague may decide one. */
#include "server/route.h"

static json_object *decide(struct request *req, const char *status, GError **error)
{
    return db_call(req->db, "select staff.decide_request($1, $2, $3, $4, $5, $6)",
                   DB_ARGS(req->session, request_path(req, "id"), status,
                           request_field(req, "note"), request_field(req, "refund"),
                           request_field(req, "address")),
                   error);
}

static json_object *approve(struct request *req, GError **error)
{
    return decide(req, "approved", error);
}

static json_object *reject(struct request *req, GError **error)
{
    return decide(req, "rejected", error);
}

const struct route request_routes[] = {
    {"POST", "/api/staff/requests/:id/approve", ACCESS_STAFF, approve,
     FIELDS({"note", FIELD_TEXT, .max_chars = 2000}, {"refund", FIELD_NUMBER},
            {"address", FIELD_OBJECT})},
    {"POST", "/api/staff/requests/:id/reject", ACCESS_STAFF, reject,
     FIELDS({"note", FIELD_TEXT, .max_chars = 2000})},
    {0},
};
