#include "server/dispatch.h"

#include <string.h>

#include "base/log.h"
#include "base/secret.h"
#include "server/access.h"
#include "server/fields.h"
#include "server/form.h"
#include "server/once.h"
#include "server/refusal.h"
#include "server/response.h"
#include "server/sse.h"

#define DEFAULT_MAX_BODY (128 * KIB)
/* A form's limit is that of its file. This much more may stand around it. */
#define FORM_WRAPPING (64 * KIB)

/* Not g_uri_parse_params(), which refuses a name with no value, such as a cache buster. */
static bool read_query(struct request *req, GError **error)
{
    const char *query = request_variable(req, "QUERY_STRING");
    g_auto(GStrv) parts = g_strsplit(query ? query : "", "&", -1);

    for (char **part = parts; *part; part++) {
        char *equals = strchr(g_strdelimit(*part, "+", ' '), '=');
        g_autofree char *name = g_uri_unescape_segment(*part, equals, NULL);
        g_autofree char *value = g_uri_unescape_string(equals ? equals + 1 : "", NULL);

        if (!name || !value || !g_utf8_validate(name, -1, NULL) ||
            !g_utf8_validate(value, -1, NULL))
            return fail(error, ERROR_INVALID,
                        "The query must be percent-encoded UTF-8 with no NUL.");
        if (*value)
            g_hash_table_insert(req->query_values, g_steal_pointer(&name), g_steal_pointer(&value));
    }
    return true;
}

static bool read_json(struct request *req, GError **error)
{
    size_t length;
    const char *text = g_bytes_get_data(req->body, &length);

    req->json = length ? json_parse(text, length, error) : json_object_new_object();
    return req->json && fields_check(req->route->fields, req->json, error);
}

static bool read_body(struct request *req, GError **error)
{
    const char *declared = request_variable(req, "CONTENT_LENGTH");
    size_t length = declared ? g_ascii_strtoull(declared, NULL, 10) : 0;
    size_t limit = req->route->max_body ? req->route->max_body : DEFAULT_MAX_BODY;

    if (length > limit + (req->route->body == BODY_FORM ? FORM_WRAPPING : 0)) {
        return fail(error, ERROR_TOO_LARGE, "The request is too large: the limit is %zu %s.",
                    limit / (limit % MIB ? KIB : MIB), limit % MIB ? "KiB" : "MiB");
    }
    if (req->route->body == BODY_STREAM)
        return true;

    char *bytes = g_malloc(length + 1);
    /* Asking for one byte more reaches the input's end, so the worker can hang up at once. */
    size_t received = request_read(req, bytes, length + 1);

    received = MIN(received, length);
    bytes[received] = '\0';
    req->body = g_bytes_new_take(bytes, received);
    if (received < length)
        return fail(error, ERROR_INVALID, "The request ended before its stated length.");

    if (req->route->body == BODY_FORM)
        return (req->uploads = form_parse(request_header(req, "Content-Type"), req->body, error));
    return req->route->body == BODY_RAW || read_json(req, error);
}

static json_object *serve(const struct site *site, struct request *req, GError **error)
{
    if (!(req->route = route_find(site->routes, req, error)))
        return NULL;

    req->db = site->pools[req->route->pool].db;
    req->services = site->pools[req->route->pool].services;
    if (!req->db)
        return fail(error, ERROR_INTERNAL, "The web server sent this route to the wrong pool.");
    if (!access_check(req, error) || !read_query(req, error) || !read_body(req, error))
        return NULL;
    return once_handle(req, error);
}

/* The route's pattern stands in for the path, which may hold a secret. */
static void log_request(const struct request *req, gint64 started, const GError *error)
{
    const char *path = req->route ? req->route->path : "(no route)";
    double ms = (g_get_monotonic_time() - started) / 1000.0;

    if (error && !error_is_refusal(error))
        log_error("%s %s %s %d %.1fms %s", req->id, req->method, path, req->status, ms,
                  error->message);
    else if (error || !req->route || !req->route->is_polled)
        log_info("%s %s %s %d %.1fms", req->id, req->method, path, req->status, ms);
}

static void request_clear(struct request *req)
{
    g_clear_pointer(&req->uploads, g_hash_table_unref);
    g_hash_table_unref(req->query_values);
    g_hash_table_unref(req->path_values);
    g_string_free(req->headers, true);
    json_object_put(req->json);
    g_bytes_unref(req->body);
    g_free(req->session);
}

static const char *variable_or(const struct request *req, const char *name, const char *fallback)
{
    const char *value = request_variable(req, name);
    return value ? value : fallback;
}

/* Without any sub-path. Apache sends the path as PATH_INFO, or whole as SCRIPT_NAME. */
static const char *site_path(const struct request *req)
{
    const char *path = variable_or(
        req, "DOCUMENT_URI", variable_or(req, "PATH_INFO", variable_or(req, "SCRIPT_NAME", "")));
    const char *api = strstr(path, "/api/");

    return api ? api : path;
}

void dispatch(const struct site *site, struct FCGX_Request *fcgi)
{
    gint64 started = g_get_monotonic_time();
    struct request req = {
        .fcgi = fcgi,
        .site = site,
        .settings = site->settings,
        .path_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .query_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .headers = g_string_sized_new(256),
    };
    g_autofree char *own_id = request_variable(&req, "REQUEST_ID") ? NULL : secret_token(16);

    req.id = variable_or(&req, "REQUEST_ID", own_id);
    req.method = variable_or(&req, "REQUEST_METHOD", "GET");
    req.client = variable_or(&req, "REMOTE_ADDR", "unknown");
    req.path = site_path(&req);

    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) reply = serve(site, &req, &error);
    if (reply && sse_has_begun(&req))
        sse_json(&req, reply);
    else if (reply)
        response_json(&req, 200, reply);
    else if (error && !req.status)
        refusal_send(&req, error);

    log_request(&req, started, error);
    request_clear(&req);
}
