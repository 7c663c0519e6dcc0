#include "server/route.h"

#include <string.h>

#include "server/response.h"

/* With `values`, also records what each ":name" matched. */
static bool path_matches(const char *pattern, const char *path, GHashTable *values)
{
    while (*pattern && *path) {
        if (*pattern != ':') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }

        size_t name_length = strcspn(pattern, "/"), value_length = strcspn(path, "/");
        if (value_length == 0)
            return false;
        if (values)
            g_hash_table_insert(values, g_strndup(pattern + 1, name_length - 1),
                                g_strndup(path, value_length));
        pattern += name_length;
        path += value_length;
    }
    return *pattern == *path;
}

const struct route *route_find(const struct route *const *tables, struct request *req,
                               GError **error)
{
    const char *method = g_str_equal(req->method, "HEAD") ? "GET" : req->method;
    g_autoptr(GString) allowed = g_string_new(NULL);

    for (; *tables; tables++) {
        for (const struct route *route = *tables; route->method; route++) {
            if (!path_matches(route->path, req->path, NULL))
                continue;
            if (g_str_equal(route->method, method)) {
                path_matches(route->path, req->path, req->path_values);
                return route;
            }
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
        }
    }
    if (allowed->len == 0)
        return fail(error, ERROR_NOT_FOUND, "There is no such route.");
    response_header(req, "Allow", allowed->str);
    return fail(error, ERROR_WRONG_METHOD, "This route takes only %s.", allowed->str);
}
