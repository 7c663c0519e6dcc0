#include "server/request.h"

#include <fcgiapp.h>

const char *request_path(const struct request *req, const char *name)
{
    return g_hash_table_lookup(req->path_values, name);
}

const char *request_query(const struct request *req, const char *name)
{
    return g_hash_table_lookup(req->query_values, name);
}

static void add_parameter(void *name, void *value, void *object)
{
    json_set_text(object, name, value);
}

json_object *request_query_object(const struct request *req)
{
    json_object *object = json_object_new_object();

    g_hash_table_foreach(req->query_values, add_parameter, object);
    return object;
}

const char *request_field(const struct request *req, const char *name)
{
    return json_get_text(req->json, name);
}

const char *request_variable(const struct request *req, const char *name)
{
    const char *value = FCGX_GetParam(name, req->fcgi->envp);
    return value && *value && g_utf8_validate(value, -1, NULL) ? value : NULL;
}

const char *request_header(const struct request *req, const char *name)
{
    g_autofree char *capitals = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
    g_autofree char *variable = g_strconcat("HTTP_", capitals, NULL);

    return request_variable(req, g_str_has_prefix(capitals, "CONTENT_") ? capitals : variable);
}

const struct upload *request_upload(const struct request *req, const char *name, GError **error)
{
    const struct upload *upload = req->uploads ? g_hash_table_lookup(req->uploads, name) : NULL;
    return upload ? upload : fail(error, ERROR_INVALID, "The form has no part named '%s'.", name);
}

size_t request_read(struct request *req, char *buffer, size_t size)
{
    int length = FCGX_GetStr(buffer, MIN(size, G_MAXINT), req->fcgi->in);

    if (req->stream_sum)
        g_checksum_update(req->stream_sum, (guchar *)buffer, length);
    return length;
}
