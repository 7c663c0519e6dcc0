/* The shop's pages on the Knowledge screen. The jobs process does the fetching. */
#include "shop/pages.h"
#include "intake/page/page.h"
#include "intake/page/sitemap.h"
#include "server/route.h"

static json_object *list_pages(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_pages($1)", DB_ARGS(req->session), error);
}

static json_object *get_page(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.get_page($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *add_address(struct request *req, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdup(request_field(req, "url")));
    g_autofree char *whole = g_strconcat(strstr(typed, "://") ? "" : "https://", typed, NULL);
    g_autofree char *address = address_resolve(NULL, whole, error);

    return address ? db_call(req->db, "select staff.add_page_address($1, $2)",
                             DB_ARGS(req->session, address), error)
                   : NULL;
}

static json_object *upload_page(struct request *req, GError **error)
{
    const char *name = request_query(req, "name");
    if (!name || !*name || strlen(name) > 255)
        return fail(error, ERROR_INVALID, "Give the file's name as “name”, in at most 255 bytes.");

    g_autoptr(json_object) reading = page_read_file(req->body, NULL, name, error);
    return reading ? db_call(req->db, "select staff.save_page_file($1, $2, $3)",
                             DB_ARGS(req->session, name, json_dump(reading)), error)
                   : NULL;
}

static json_object *refresh_page(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.refresh_page($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

static json_object *remove_page(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_page($1, $2)",
                   DB_ARGS(req->session, request_path(req, "id")), error);
}

const struct route page_routes[] = {
    {"GET", "/api/staff/pages", ACCESS_STAFF, list_pages},
    {"POST", "/api/staff/pages", ACCESS_OWNER, add_address,
     FIELDS({"url", FIELD_TEXT, .required = true, .max_chars = 2000})},
    {"POST", "/api/staff/imports/pages/file", ACCESS_OWNER, upload_page, .body = BODY_RAW,
     .max_body = MAX_PAGE_MIB * MIB},
    {"GET", "/api/staff/pages/:id", ACCESS_STAFF, get_page},
    {"POST", "/api/staff/pages/:id/refresh", ACCESS_OWNER, refresh_page},
    {"POST", "/api/staff/pages/:id/remove", ACCESS_OWNER, remove_page},
    {0},
};
