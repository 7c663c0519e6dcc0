/* What a customer does without the agent: ask for a person, leave an address, give a rating. */
#include "server/route.h"

#define SESSION_ID                                                                                 \
    {                                                                                              \
        "session_id", FIELD_UUID, true                                                             \
    }
#define COMMENT                                                                                    \
    {                                                                                              \
        "comment", FIELD_TEXT, false, 2000                                                         \
    }

static json_object *read_for_session(struct request *req, const char *sql, GError **error)
{
    const char *session = request_path(req, "session");

    if (!g_uuid_string_is_valid(session))
        return fail(error, ERROR_INVALID, "The session id must be a UUID.");
    return db_call(req->db, sql, DB_ARGS(session), error);
}

static json_object *get_state(struct request *req, GError **error)
{
    return read_for_session(req, "select customer.desk_state($1)", error);
}

static json_object *get_mark(struct request *req, GError **error)
{
    return read_for_session(req, "select customer.desk_mark($1)", error);
}

/* `sql` takes the session, the named field, the client and the limit on its requests. */
static json_object *call_limited(struct request *req, const char *sql, const char *field,
                                 GError **error)
{
    const char *limit = DB_INT(req->settings->rate_limit_per_minute);

    return db_call(
        req->db, sql,
        DB_ARGS(request_field(req, "session_id"), request_field(req, field), req->client, limit),
        error);
}

static json_object *ask_for_person(struct request *req, GError **error)
{
    return call_limited(req, "select customer.ask_for_person($1, $2, $3, $4)", "reason", error);
}

static json_object *save_contact(struct request *req, GError **error)
{
    return call_limited(req, "select customer.save_contact($1, $2, $3, $4)", "email", error);
}

static json_object *leave(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.leave_handoff($1)",
                   DB_ARGS(request_field(req, "session_id")), error);
}

static json_object *rate_answer(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.rate_answer($1, $2, $3, $4)",
                   DB_ARGS(request_field(req, "session_id"), request_field(req, "message_id"),
                           request_field(req, "helpful"), request_field(req, "comment")),
                   error);
}

static json_object *rate_ticket(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.rate_ticket($1, $2, $3, $4)",
                   DB_ARGS(request_field(req, "session_id"), request_field(req, "ticket_id"),
                           request_field(req, "score"), request_field(req, "comment")),
                   error);
}

static json_object *confirm_solved(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.confirm_solved($1)",
                   DB_ARGS(request_field(req, "session_id")), error);
}

const struct route handoff_routes[] = {
    {"POST", "/api/handoff", ACCESS_PUBLIC, ask_for_person,
     FIELDS(SESSION_ID, {"reason", FIELD_TEXT, false, 500})},
    {"POST", "/api/handoff/leave", ACCESS_PUBLIC, leave, FIELDS(SESSION_ID)},
    {"GET", "/api/handoff/:session", ACCESS_PUBLIC, get_state},
    {"GET", "/api/handoff/:session/mark", ACCESS_PUBLIC, get_mark, .is_polled = true},
    {"POST", "/api/contact", ACCESS_PUBLIC, save_contact,
     FIELDS(SESSION_ID, {"email", FIELD_TEXT, true, 254})},
    {"POST", "/api/ratings/answer", ACCESS_PUBLIC, rate_answer,
     FIELDS(SESSION_ID, {"message_id", FIELD_INTEGER, true}, {"helpful", FIELD_FLAG, true},
            COMMENT)},
    {"POST", "/api/ratings/ticket", ACCESS_PUBLIC, rate_ticket,
     FIELDS(SESSION_ID, {"ticket_id", FIELD_TEXT, true, 40}, {"score", FIELD_INTEGER, true},
            COMMENT)},
    {"POST", "/api/ratings/solved", ACCESS_PUBLIC, confirm_solved, FIELDS(SESSION_ID)},
    {0},
};
