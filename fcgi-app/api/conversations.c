/* What the agent said to customers, for staff to look over. */
#include "server/route.h"

static json_object *list_conversations(struct request *req, GError **error)
{
    g_autoptr(json_object) filter = request_query_object(req);
    return db_call(req->db, "select staff.list_conversations($1, $2)",
                   DB_ARGS(req->session, json_dump(filter)), error);
}

static json_object *get_conversation(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_conversation($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

const struct route conversation_routes[] = {
    {"GET", "/api/staff/conversations", ACCESS_STAFF, list_conversations},
    {"GET", "/api/staff/conversations/:id", ACCESS_STAFF, get_conversation},
    {0},
};
