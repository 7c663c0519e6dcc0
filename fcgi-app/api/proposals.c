/* The queue of proposals: staff may read and correct them, only an owner may decide one. */
#include "intake/scan/document.h"
#include "server/response.h"
#include "server/route.h"

#define MAX_NOTE_CHARS 2000

static json_object *list_proposals(struct request *req, GError **error)
{
    return db_call(
        req->db, "select staff.list_proposals($1, $2, $3)",
        DB_ARGS(req->session, request_query(req, "status"), request_query(req, "before")), error);
}

static json_object *get_proposal(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_proposal($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

/* The type comes from the bytes, so nothing but a picture or a PDF is ever served. */
static json_object *send_file(struct request *req, GError **error)
{
    g_autoptr(GBytes) file = db_bytes(req->db, "select staff.proposal_file($1, $2)",
                                      DB_ARGS(req->session, request_path(req, "id")), error);
    const char *type = file ? document_type(file, error) : NULL;

    if (!type)
        return NULL;
    if (g_str_equal(type, "application/pdf"))
        response_header(req, "Content-Disposition", "attachment; filename=\"bill.pdf\"");
    response_begin(req, type);
    response_write(req, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    return NULL;
}

static json_object *edit_proposal(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.edit_proposal($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "revision"),
                           request_field(req, "rows"), request_field(req, "bill")),
                   error);
}

/* The revision ties the approval to the rows the owner had on screen. */
static json_object *approve_proposal(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.approve_proposal($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "revision"),
                           request_field(req, "note"), request_field(req, "stock")),
                   error);
}

static json_object *reject_proposal(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.reject_proposal($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "revision"),
                           request_field(req, "note")),
                   error);
}

const struct route proposal_routes[] = {
    {"GET", "/api/staff/proposals", ACCESS_STAFF, list_proposals},
    {"GET", "/api/staff/proposals/:id", ACCESS_STAFF, get_proposal},
    {"GET", "/api/staff/proposals/:id/file", ACCESS_STAFF, send_file},
    {"PUT", "/api/staff/proposals/:id", ACCESS_STAFF, edit_proposal,
     FIELDS({"revision", FIELD_INTEGER, true}, {"rows", FIELD_LIST, true}, {"bill", FIELD_OBJECT}),
     .max_body = 1 * MIB},
    {"POST", "/api/staff/proposals/:id/approve", ACCESS_OWNER, approve_proposal,
     FIELDS({"revision", FIELD_INTEGER, true}, {"note", FIELD_TEXT, false, MAX_NOTE_CHARS},
            {"stock", FIELD_TEXT, false, 4})},
    {"POST", "/api/staff/proposals/:id/reject", ACCESS_OWNER, reject_proposal,
     FIELDS({"revision", FIELD_INTEGER}, {"note", FIELD_TEXT, false, MAX_NOTE_CHARS})},
    {0},
};
