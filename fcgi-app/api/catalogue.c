/* Browsing and editing products and orders. */
#include "server/route.h"

static json_object *list_products(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_products($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_query(req, "q"), request_query(req, "show"),
                           request_query(req, "page")),
                   error);
}

static json_object *get_product(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_product($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *save_product(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.save_product($1, nullif($2, 'new')::bigint, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), json_dump(req->json)), error);
}

static json_object *list_orders(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_orders($1, $2, $3, $4)",
                   DB_ARGS(req->session, request_query(req, "q"), request_query(req, "status"),
                           request_query(req, "page")),
                   error);
}

static json_object *get_order(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_order($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *save_order(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.save_order($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), json_dump(req->json)), error);
}

static const struct field product_fields[] = {
    {"name", FIELD_TEXT, .max_chars = 1000},
    {"sku", FIELD_TEXT, .max_chars = 255},
    {"category", FIELD_TEXT, .max_chars = 1000},
    {"warranty", FIELD_TEXT, .max_chars = 1000},
    {"specs", FIELD_TEXT, .max_chars = 100000},
    {"description", FIELD_TEXT, .max_chars = 100000},
    {"family", FIELD_TEXT, .max_chars = 1000},
    {"options", FIELD_LIST},
    {"tags", FIELD_LIST},
    {"image_url", FIELD_TEXT, .max_chars = 2000},
    {"url", FIELD_TEXT, .max_chars = 2000},
    {"price", FIELD_NUMBER},
    {"regular_price", FIELD_NUMBER},
    {"allows_backorder", FIELD_FLAG},
    {"stock", FIELD_NUMBER},
    {"is_available", FIELD_FLAG},
    {"is_active", FIELD_FLAG},
    {0},
};

static const struct field order_fields[] = {
    {"status", FIELD_TEXT, .max_chars = 20},
    {"email", FIELD_TEXT, .max_chars = 254},
    {"customer_name", FIELD_TEXT, .max_chars = 1000},
    {"shipping_address", FIELD_TEXT, .max_chars = 2000},
    {"eta", FIELD_TEXT, .max_chars = 10},
    {"shipments", FIELD_LIST},
    {0},
};

const struct route catalogue_routes[] = {
    {"GET", "/api/staff/products", ACCESS_STAFF, list_products},
    {"GET", "/api/staff/products/:id", ACCESS_STAFF, get_product},
    {"POST", "/api/staff/products/:id", ACCESS_OWNER, save_product, product_fields},
    {"GET", "/api/staff/orders", ACCESS_STAFF, list_orders},
    {"GET", "/api/staff/orders/:id", ACCESS_STAFF, get_order},
    {"POST", "/api/staff/orders/:id", ACCESS_STAFF, save_order, order_fields},
    {0},
};
