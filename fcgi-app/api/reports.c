/* The dashboard's figures, and each view of the schema `report` as a CSV file. */
#include "server/download.h"
#include "server/route.h"

static json_object *call_with_query(struct request *req, const char *sql, GError **error)
{
    g_autoptr(json_object) query = request_query_object(req);
    return db_call(req->db, sql, DB_ARGS(req->session, json_dump(query)), error);
}

static json_object *ticket_dashboard(struct request *req, GError **error)
{
    return call_with_query(req, "select staff.ticket_dashboard($1, $2)", error);
}

static json_object *agent_dashboard(struct request *req, GError **error)
{
    return call_with_query(req, "select staff.agent_dashboard($1, $2)", error);
}

static json_object *contact_dashboard(struct request *req, GError **error)
{
    return call_with_query(req, "select staff.contact_dashboard($1, $2)", error);
}

static json_object *list_reports(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_reports($1)", DB_ARGS(req->session), error);
}

/* The login has no right to the views, but may fetch from a cursor that a function opened. */
static bool send_view(struct request *req, GError **error)
{
    g_autoptr(json_object) query = request_query_object(req);
    g_autoptr(json_object) opened =
        db_call(req->db, "select staff.open_report($1, $2, $3)",
                DB_ARGS(req->session, request_path(req, "view"), json_dump(query)), error);

    if (!opened)
        return false;

    g_autofree char *header = g_strconcat(json_get_text(opened, "header"), "\r\n", NULL);
    return download_csv(req, request_path(req, "view"), "fetch all from report", DB_NO_ARGS, header,
                        error);
}

static json_object *export_report(struct request *req, GError **error)
{
    if (!db_begin(req->db, error))
        return NULL;
    if (send_view(req, error))
        db_commit(req->db, error);
    else
        db_rollback(req->db);
    return NULL;
}

const struct route report_routes[] = {
    {"GET", "/api/staff/dashboard/tickets", ACCESS_STAFF, ticket_dashboard},
    {"GET", "/api/staff/dashboard/agent", ACCESS_STAFF, agent_dashboard},
    {"GET", "/api/staff/dashboard/contacts", ACCESS_STAFF, contact_dashboard},
    {"GET", "/api/staff/reports", ACCESS_STAFF, list_reports},
    {"GET", "/api/staff/reports/:view", ACCESS_OWNER, export_report},
    {0},
};
