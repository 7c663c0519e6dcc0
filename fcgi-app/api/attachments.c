/* Files on chats and tickets: customers' photos, whatever came by mail, and what staff send. */
#include "base/mime.h"
#include "intake/file_type.h"
#include "server/response.h"
#include "server/route.h"

#define MAX_PHOTO_MIB 10
#define MAX_REPLY_FILE_MIB 15

static char *read_session_id(const struct request *req, GError **error)
{
    const struct upload *part = request_upload(req, "session_id", error);
    if (!part)
        return NULL;

    size_t length;
    const char *bytes = g_bytes_get_data(part->bytes, &length);
    g_autofree char *session = g_strndup(bytes, length);
    if (!session || !g_uuid_string_is_valid(session))
        return fail(error, ERROR_INVALID, "'session_id' must be a UUID.");
    return g_steal_pointer(&session);
}

static json_object *add_photo(struct request *req, GError **error)
{
    g_autofree char *session = read_session_id(req, error);
    const struct upload *photo = session ? request_upload(req, "image", error) : NULL;
    if (!photo)
        return NULL;

    const char *type = photo_type(photo->bytes);
    if (g_bytes_get_size(photo->bytes) > MAX_PHOTO_MIB * MIB)
        return fail(error, ERROR_TOO_LARGE, "The photo is over %d MiB.", MAX_PHOTO_MIB);
    if (!type)
        return fail(error, ERROR_UNSUPPORTED, "The file is not a JPEG, PNG, WebP or GIF picture.");

    g_autofree char *base64 = mime_base64(photo->bytes);
    const char *limit = DB_INT(req->settings->rate_limit_per_minute);
    return db_call(req->db, "select customer.add_attachment($1, $2, $3, $4, $5, $6)",
                   DB_ARGS(session, photo->file_name, type, base64, req->client, limit), error);
}

static json_object *add_reply_file(struct request *req, GError **error)
{
    const struct upload *file = request_upload(req, "file", error);
    if (!file)
        return NULL;
    if (g_bytes_get_size(file->bytes) == 0)
        return fail(error, ERROR_INVALID, "The file is empty.");

    g_autofree char *base64 = mime_base64(file->bytes);
    return db_call(req->db, "select staff.add_reply_file($1, $2, $3, $4, $5)",
                   DB_ARGS(req->session, request_path(req, "id"), file->file_name,
                           file_type(file->bytes), base64),
                   error);
}

static json_object *remove_reply_file(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.remove_reply_file($1, $2, $3)",
                   DB_ARGS(req->session, request_path(req, "id"), request_path(req, "file")),
                   error);
}

/* A photo is shown. Anything else is only ever saved, so nothing in it runs on this site. */
static json_object *send_file(struct request *req, const char *content_sql, const char *name_sql,
                              const char *proof, GError **error)
{
    const struct db_args args = DB_ARGS(proof, request_path(req, "id"));
    g_autoptr(GBytes) file = db_bytes(req->db, content_sql, args, error);
    if (!file)
        return NULL;

    if (!photo_type(file)) {
        g_autoptr(json_object) named = db_call(req->db, name_sql, args, NULL);
        g_autofree char *name =
            g_uri_escape_string(json_get_text(named, "name") ?: "file", NULL, false);
        g_autofree char *disposition = g_strconcat("attachment; filename*=UTF-8''", name, NULL);
        response_header(req, "Content-Disposition", disposition);
    }
    response_header(req, "Content-Security-Policy", "sandbox");
    response_begin(req, file_type(file));
    response_write(req, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    return NULL;
}

static json_object *get_own_file(struct request *req, GError **error)
{
    return send_file(req, "select customer.get_attachment($1, $2)",
                     "select customer.attachment_name($1, $2)", request_path(req, "session"),
                     error);
}

static json_object *get_any_file(struct request *req, GError **error)
{
    return send_file(req, "select staff.get_attachment($1, $2)",
                     "select staff.attachment_name($1, $2)", req->session, error);
}

const struct route attachment_routes[] = {
    {"POST", "/api/attachments", ACCESS_PUBLIC, add_photo, .body = BODY_FORM,
     .max_body = MAX_PHOTO_MIB * MIB},
    {"GET", "/api/attachments/:session/:id", ACCESS_PUBLIC, get_own_file},
    {"GET", "/api/staff/attachments/:id", ACCESS_STAFF, get_any_file},
    {"POST", "/api/staff/tickets/:id/files", ACCESS_STAFF, add_reply_file, .body = BODY_FORM,
     .max_body = MAX_REPLY_FILE_MIB * MIB},
    {"DELETE", "/api/staff/tickets/:id/files/:file", ACCESS_STAFF, remove_reply_file},
    {0},
};
