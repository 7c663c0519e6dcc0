/* The shop's settings and the first-run checklist, both for owners. */
#include "server/route.h"

static json_object *get_settings(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_settings($1)", DB_ARGS(req->session), error);
}

static json_object *set_settings(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.set_settings($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
                   DB_ARGS(req->session, request_field(req, "name"), request_field(req, "colour"),
                           request_field(req, "currency"), request_field(req, "time_zone"),
                           request_field(req, "return_days"), request_field(req, "shows_traces"),
                           request_field(req, "widget_origins"), request_field(req, "web_address"),
                           request_field(req, "return_instructions")),
                   error);
}

static json_object *get_checklist(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_setup($1)", DB_ARGS(req->session), error);
}

static json_object *tick_step(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.tick_setup_step($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "step"), request_field(req, "skipped")),
                   error);
}

static json_object *remove_demo(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_demo($1, $2)",
                   DB_ARGS(req->session, request_field(req, "delete_conversations")), error);
}

static const struct field settings_fields[] = {
    {"name", FIELD_TEXT, .max_chars = 80},
    {"colour", FIELD_TEXT},
    {"currency", FIELD_TEXT},
    {"time_zone", FIELD_TEXT, .max_chars = 80},
    {"return_days", FIELD_INTEGER},
    {"return_instructions", FIELD_TEXT, .max_chars = 2000},
    {"shows_traces", FIELD_FLAG},
    {"widget_origins", FIELD_LIST},
    {"web_address", FIELD_TEXT, .max_chars = 200},
    {0},
};

const struct route setup_routes[] = {
    {"GET", "/api/staff/settings", ACCESS_OWNER, get_settings},
    {"POST", "/api/staff/settings", ACCESS_OWNER, set_settings, settings_fields},
    {"GET", "/api/staff/setup", ACCESS_OWNER, get_checklist},
    {"POST", "/api/staff/setup/:step", ACCESS_OWNER, tick_step, FIELDS({"skipped", FIELD_FLAG})},
    {"POST", "/api/staff/demo/remove", ACCESS_OWNER, remove_demo,
     FIELDS({"delete_conversations", FIELD_FLAG})},
    {0},
};
