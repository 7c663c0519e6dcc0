/* The inbox: tickets, their replies and notes, and the team's saved replies. */
#include "server/route.h"

#define MAX_REPLY_CHARS 20000

static json_object *list_tickets(struct request *req, GError **error)
{
    g_autoptr(json_object) filter = request_query_object(req);
    return db_call(req->db, "select staff.list_tickets($1, $2)",
                   DB_ARGS(req->session, json_dump(filter)), error);
}

static json_object *get_ticket(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_ticket($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *update_ticket(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.update_ticket($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), json_dump(req->json)), error);
}

static json_object *start_ticket(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.start_ticket($1, $2)",
                   DB_ARGS(req->session, json_dump(req->json)), error);
}

static json_object *update_tickets(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.update_tickets($1, $2)",
                   DB_ARGS(req->session, json_dump(req->json)), error);
}

static json_object *merge(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.merge_tickets($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "into")),
                   error);
}

static json_object *reply(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.reply_to_ticket($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "message"),
                           request_field(req, "status"), request_field(req, "last_reply_id")),
                   error);
}

static json_object *add_note(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.add_ticket_note($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "message")),
                   error);
}

static json_object *mark_typing(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.mark_typing($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *list_saved_replies(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_saved_replies($1, $2)",
                   DB_ARGS(req->session, request_query(req, "for")), error);
}

static json_object *save_reply(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.save_reply($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_field(req, "id"), request_field(req, "title"),
                           request_field(req, "body")),
                   error);
}

static json_object *delete_saved_reply(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.delete_saved_reply($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

const struct route ticket_routes[] = {
    {"GET", "/api/staff/tickets", ACCESS_STAFF, list_tickets},
    {"POST", "/api/staff/tickets", ACCESS_STAFF, start_ticket,
     FIELDS({"issue", FIELD_TEXT, true, 2000}, {"email", FIELD_TEXT, false, 254},
            {"message", FIELD_TEXT, false, MAX_REPLY_CHARS}, {"priority", FIELD_TEXT},
            {"order", FIELD_TEXT, false, 100})},
    {"POST", "/api/staff/tickets/bulk", ACCESS_STAFF, update_tickets,
     FIELDS({"ids", FIELD_LIST, true}, {"status", FIELD_TEXT}, {"priority", FIELD_TEXT},
            {"assignee_id", FIELD_INTEGER}, {"add_tags", FIELD_LIST}, {"snoozed_until", FIELD_TEXT},
            {"message", FIELD_TEXT, false, MAX_REPLY_CHARS})},
    {"GET", "/api/staff/tickets/:id", ACCESS_STAFF, get_ticket},
    {"POST", "/api/staff/tickets/:id", ACCESS_STAFF, update_ticket,
     FIELDS({"status", FIELD_TEXT}, {"priority", FIELD_TEXT}, {"assignee_id", FIELD_INTEGER},
            {"email", FIELD_TEXT, false, 254}, {"tags", FIELD_LIST}, {"add_tags", FIELD_LIST},
            {"snoozed_until", FIELD_TEXT})},
    {"POST", "/api/staff/tickets/:id/merge", ACCESS_STAFF, merge,
     FIELDS({"into", FIELD_TEXT, true, 40})},
    {"POST", "/api/staff/tickets/:id/replies", ACCESS_STAFF, reply,
     FIELDS({"message", FIELD_TEXT, true, MAX_REPLY_CHARS}, {"status", FIELD_TEXT},
            {"last_reply_id", FIELD_INTEGER})},
    {"POST", "/api/staff/tickets/:id/notes", ACCESS_STAFF, add_note,
     FIELDS({"message", FIELD_TEXT, true, MAX_REPLY_CHARS})},
    {"POST", "/api/staff/tickets/:id/typing", ACCESS_STAFF, mark_typing},
    {"GET", "/api/staff/saved-replies", ACCESS_STAFF, list_saved_replies},
    {"POST", "/api/staff/saved-replies", ACCESS_STAFF, save_reply,
     FIELDS({"id", FIELD_INTEGER}, {"title", FIELD_TEXT, true, 80},
            {"body", FIELD_TEXT, true, MAX_REPLY_CHARS})},
    {"DELETE", "/api/staff/saved-replies/:id", ACCESS_STAFF, delete_saved_reply},
    {0},
};
