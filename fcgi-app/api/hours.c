/* The shop's opening hours, by which tickets fall due. */
#include "server/route.h"

static json_object *get_hours(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_hours($1)", DB_ARGS(req->session), error);
}

static json_object *set_hours(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.set_hours($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_field(req, "time_zone"),
                           request_field(req, "hours"), request_field(req, "closed_days"),
                           request_field(req, "handoff_minutes")),
                   error);
}

const struct route hours_routes[] = {
    {"GET", "/api/staff/hours", ACCESS_STAFF, get_hours},
    {"POST", "/api/staff/hours", ACCESS_OWNER, set_hours,
     FIELDS({"time_zone", FIELD_TEXT, false, 80}, {"hours", FIELD_LIST},
            {"closed_days", FIELD_LIST}, {"handoff_minutes", FIELD_INTEGER})},
    {0},
};
