/* Purchase orders, deliveries against them, suppliers and the rules for reordering. */
#include "server/download.h"
#include "server/route.h"
#include "shop/mail_account.h"

static json_object *overview(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.purchasing($1)", DB_ARGS(req->session), error);
}

static json_object *get_order(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_purchase($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *update_order(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.update_purchase($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), json_dump(req->json)), error);
}

static json_object *export_order(struct request *req, GError **error)
{
    g_autoptr(json_object) order = get_order(req, error);

    if (!order)
        return NULL;

    const char *sql =
        "select $1::jsonb ->> 'number' as \"order\", $1 ->> 'supplier' as supplier, r.*"
        "  from jsonb_to_recordset($1::jsonb -> 'rows') r (sku text, product text,"
        "       quantity numeric, unit text, unit_cost numeric, received numeric)";

    download_csv(req, json_get_text(order, "number"), sql, DB_ARGS(json_dump(order)), "", error);
    return NULL;
}

static json_object *mail_order(struct request *req, GError **error)
{
    if (!mail_account_can_send(req->settings, req->db))
        return fail(error, ERROR_CONFLICT,
                    "Mail is not set up. Connect a mailbox or set SMTP_URL, or export the order.");
    return db_call(req->db, "select staff.mail_purchase($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "again")),
                   error);
}

static json_object *receive_order(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.receive_purchase($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "rows")),
                   error);
}

static json_object *save_supplier(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.save_supplier($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_field(req, "id"), request_field(req, "name"),
                           request_field(req, "email"), request_field(req, "lead_days")),
                   error);
}

static json_object *set_rules(struct request *req, GError **error)
{
    return db_call(
        req->db, "select staff.set_reorder_rules($1, $2, $3)",
        DB_ARGS(req->session, request_field(req, "reorder_at"), request_field(req, "cover_days")),
        error);
}

const struct route purchasing_routes[] = {
    {"GET", "/api/staff/purchasing", ACCESS_STAFF, overview},
    {"POST", "/api/staff/purchasing/rules", ACCESS_OWNER, set_rules,
     FIELDS({"reorder_at", FIELD_NUMBER, true}, {"cover_days", FIELD_INTEGER, true})},
    {"GET", "/api/staff/purchase-orders/:id", ACCESS_STAFF, get_order},
    {"POST", "/api/staff/purchase-orders/:id", ACCESS_OWNER, update_order,
     FIELDS({"expected_on", FIELD_TEXT, false, 10}, {"is_closed", FIELD_FLAG},
            {"supplier_id", FIELD_INTEGER})},
    {"GET", "/api/staff/purchase-orders/:id/export", ACCESS_STAFF, export_order},
    {"POST", "/api/staff/purchase-orders/:id/mail", ACCESS_OWNER, mail_order,
     FIELDS({"again", FIELD_FLAG})},
    {"POST", "/api/staff/purchase-orders/:id/receive", ACCESS_STAFF, receive_order,
     FIELDS({"rows", FIELD_LIST})},
    {"POST", "/api/staff/suppliers", ACCESS_OWNER, save_supplier,
     FIELDS({"id", FIELD_INTEGER}, {"name", FIELD_TEXT, true, 200},
            {"email", FIELD_TEXT, false, 254}, {"lead_days", FIELD_INTEGER})},
    {0},
};
