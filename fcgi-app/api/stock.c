/* Stock with its history, and an owner's own corrections. */
#include "server/route.h"

static json_object *list_stock(struct request *req, GError **error)
{
    g_autoptr(json_object) filters = request_query_object(req);

    return db_call(req->db, "select staff.list_stock($1, $2)",
                   DB_ARGS(req->session, json_dump(filters)), error);
}

static json_object *get_stock(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_stock($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_query(req, "before")),
                   error);
}

static json_object *set_terms(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.set_stock_terms($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), json_dump(req->json)), error);
}

static json_object *count_product(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.count_product($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_path(req, "id"), request_field(req, "count"),
                           request_field(req, "seen")),
                   error);
}

static json_object *reverse_movement(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.reverse_movement($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

const struct route stock_routes[] = {
    {"GET", "/api/staff/stock", ACCESS_STAFF, list_stock},
    {"GET", "/api/staff/stock/:id", ACCESS_STAFF, get_stock},
    {"POST", "/api/staff/stock/:id", ACCESS_OWNER, set_terms,
     FIELDS({"supplier_id", FIELD_INTEGER}, {"unit_cost", FIELD_NUMBER},
            {"reorder_at", FIELD_NUMBER}, {"case_size", FIELD_NUMBER},
            {"unit", FIELD_TEXT, false, 8}, {"forget_alias", FIELD_TEXT, false, 200})},
    {"POST", "/api/staff/stock/:id/count", ACCESS_OWNER, count_product,
     FIELDS({"count", FIELD_NUMBER, true}, {"seen", FIELD_NUMBER})},
    {"POST", "/api/staff/movements/:id/reverse", ACCESS_OWNER, reverse_movement},
    {0},
};
