/* The widget's loader and frame: two static files that each need something from the database. */
#include <string.h>

#include "base/share.h"
#include "server/response.h"
#include "server/route.h"

#define FRAME_POLICY                                                                               \
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "                   \
    "img-src 'self' https: http:; connect-src 'self'; base-uri 'none'; form-action 'none'; "       \
    "frame-ancestors"

static json_object *get_widget(struct request *req, GError **error)
{
    return db_call(req->db, "select customer.get_widget()", DB_NO_ARGS, error);
}

static json_object *serve_loader(struct request *req, GError **error)
{
    g_autoptr(json_object) widget = get_widget(req, error);
    g_autofree char *loader = widget ? share_read("static/widget/loader.js", error) : NULL;
    if (!loader)
        return NULL;

    /* The block keeps SHOP out of the host page's scope. */
    g_autofree char *script =
        g_strdup_printf("{\nconst SHOP = %s;\n%s}\n", json_dump(widget), loader);

    response_header(req, "Cache-Control", "public, max-age=60");
    response_header(req, "Cross-Origin-Resource-Policy", "cross-origin");
    response_begin(req, "text/javascript; charset=utf-8");
    response_write(req, script, strlen(script));
    return NULL;
}

/* The loader's own check of the origin is a courtesy. This policy is what keeps other sites out. */
static json_object *serve_frame(struct request *req, GError **error)
{
    g_autoptr(json_object) widget = get_widget(req, error);
    g_autofree char *page = widget ? share_read("static/widget/frame.html", error) : NULL;
    if (!page)
        return NULL;

    json_object *origins = json_get(widget, "origins");
    g_autoptr(GString) policy = g_string_new(FRAME_POLICY);
    JSON_FOREACH (origin, origins)
        g_string_append_printf(policy, " %s", json_object_get_string(origin));
    if (json_length(origins) == 0)
        g_string_append(policy, " 'none'");

    response_header(req, "Content-Security-Policy", policy->str);
    response_begin(req, "text/html; charset=utf-8");
    response_write(req, page, strlen(page));
    return NULL;
}

const struct route widget_routes[] = {
    {"GET", "/widget.js", ACCESS_PUBLIC, serve_loader},
    {"GET", "/embed", ACCESS_PUBLIC, serve_frame},
    {0},
};
