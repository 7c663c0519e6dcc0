/* A customer's conversation between turns, and what the chat page needs to start one. */
#include "agent/conversation.h"
#include "base/secret.h"
#include "server/route.h"

static json_object *read_session(struct request *req, GError **error)
{
    const char *id = request_path(req, "id"), *after = request_query(req, "after");

    if (!g_uuid_string_is_valid(id))
        return fail(error, ERROR_INVALID, "The session id must be a UUID.");
    if (after && !g_ascii_string_to_signed(after, 10, 0, G_MAXINT64, NULL, NULL))
        return fail(error, ERROR_INVALID, "'after' must be the id of a message.");

    json_object *session =
        db_call(req->db, "select customer.read_conversation($1, $2)", DB_ARGS(id, after), error);
    if (session && !json_get(session, "model_name"))
        json_set_text(session, "model_name", conversation_default_model(req->settings));
    return session;
}

static json_object *reset(struct request *req, GError **error)
{
    const char *given = request_field(req, "session_id"), *model = request_field(req, "model");
    g_autofree char *id = given ? g_strdup(given) : secret_uuid();

    if (!conversation_check_model(req->settings, model, error))
        return NULL;
    return db_call(req->db, "select customer.reset_conversation($1, $2)", DB_ARGS(id, model),
                   error);
}

/* The way back from a mailed link. */
static json_object *resume(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.resume($1, $2)",
                   DB_ARGS(request_field(req, "key"), request_field(req, "session_id")), error);
}

static json_object *list_models(struct request *req, GError **error G_GNUC_UNUSED)
{
    return conversation_models(req->settings);
}

static json_object *describe_shop(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.shop()", DB_NO_ARGS, error);
}

const struct route session_routes[] = {
    {"GET", "/api/session/:id", ACCESS_PUBLIC, read_session},
    {"POST", "/api/reset", ACCESS_PUBLIC, reset,
     FIELDS({"session_id", FIELD_UUID}, {"model", FIELD_TEXT})},
    {"POST", "/api/resume", ACCESS_PUBLIC, resume,
     FIELDS({"key", FIELD_UUID, .required = true}, {"session_id", FIELD_UUID})},
    {"GET", "/api/models", ACCESS_PUBLIC, list_models},
    {"GET", "/api/shop", ACCESS_PUBLIC, describe_shop},
    {0},
};
