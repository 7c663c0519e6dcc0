/* Mail that has come in: its original, what was set aside, and a ticket's reason, copies and
 * failures. */
#include "server/response.h"
#include "server/route.h"

/* As plain text, which a browser shows and never renders; or as a file for a mail program. */
static json_object *get_original(struct request *req, GError **error)
{
    g_autoptr(GBytes) mail = db_bytes(req->db, "select staff.get_original($1, $2)",
                                      DB_ARGS(req->session, request_path(req, "id")), error);
    if (!mail)
        return NULL;

    bool is_saved = request_query(req, "download");
    if (is_saved)
        response_header(req, "Content-Disposition", "attachment; filename=\"mail.eml\"");
    response_header(req, "Content-Security-Policy", "sandbox");
    response_begin(req, is_saved ? "application/octet-stream" : "text/plain; charset=utf-8");
    response_write(req, g_bytes_get_data(mail, NULL), g_bytes_get_size(mail));
    return NULL;
}

static json_object *list_set_aside(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_set_aside($1)", DB_ARGS(req->session), error);
}

static json_object *make_ticket(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.ticket_from_mail($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *resend(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.resend_ticket_mail($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "delivery")),
                   error);
}

static json_object *remove_copy(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_copy($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "address")),
                   error);
}

static json_object *set_reason(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.set_ticket_reason($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "reason")),
                   error);
}

const struct route mail_routes[] = {
    {"GET", "/api/staff/mails/set-aside", ACCESS_STAFF, list_set_aside},
    {"GET", "/api/staff/mails/:id/original", ACCESS_STAFF, get_original},
    {"POST", "/api/staff/mails/:id/ticket", ACCESS_STAFF, make_ticket},
    {"POST", "/api/staff/tickets/:id/resend", ACCESS_STAFF, resend,
     FIELDS({"delivery", FIELD_INTEGER, .required = true})},
    {"POST", "/api/staff/tickets/:id/remove-copy", ACCESS_STAFF, remove_copy,
     FIELDS({"address", FIELD_TEXT, .required = true})},
    {"POST", "/api/staff/tickets/:id/reason", ACCESS_STAFF, set_reason,
     FIELDS({"reason", FIELD_TEXT, .required = true})},
    {0},
};
