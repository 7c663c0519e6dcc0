/* Customers' photos. What a file is follows from its bytes, never from its name or stated type. */
#include <string.h>

#include "server/response.h"
#include "server/route.h"

#define MAX_PHOTO_MIB 10

/* Only formats that cannot carry a script; so no SVG. */
static const char *photo_type(GBytes *photo)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } formats[] = {
        {0, "\xFF\xD8\xFF", "image/jpeg"},
        {0, "\x89PNG\r\n\x1A\n", "image/png"},
        {0, "GIF8", "image/gif"},
        {8, "WEBPVP8", "image/webp"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        size_t length = strlen(formats[i].magic);
        const void *found = g_bytes_get_region(photo, 1, formats[i].offset, length);
        if (found && memcmp(found, formats[i].magic, length) == 0)
            return formats[i].type;
    }
    return NULL;
}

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

    size_t size;
    const guchar *bytes = g_bytes_get_data(photo->bytes, &size);
    const char *type = photo_type(photo->bytes);
    if (size > MAX_PHOTO_MIB * MIB)
        return fail(error, ERROR_TOO_LARGE, "The photo is over %d MiB.", MAX_PHOTO_MIB);
    if (!type)
        return fail(error, ERROR_UNSUPPORTED, "The file is not a JPEG, PNG, WebP or GIF picture.");

    g_autofree char *base64 = g_base64_encode(bytes, size);
    const char *limit = DB_INT(req->settings->rate_limit_per_minute);
    return db_call(req->db, "select customer.add_attachment($1, $2, $3, $4, $5, $6)",
                   DB_ARGS(session, photo->file_name, type, base64, req->client, limit), error);
}

/* `sql` takes the asker's proof and the photo's id. */
static json_object *send_photo(struct request *req, const char *sql, const char *proof,
                               GError **error)
{
    g_autoptr(GBytes) photo =
        db_bytes(req->db, sql, DB_ARGS(proof, request_path(req, "id")), error);
    if (!photo)
        return NULL;

    size_t size;
    const char *bytes = g_bytes_get_data(photo, &size);
    const char *type = photo_type(photo);

    response_header(req, "Content-Security-Policy", "sandbox");
    response_begin(req, type ? type : "application/octet-stream");
    response_write(req, bytes, size);
    return NULL;
}

static json_object *get_own_photo(struct request *req, GError **error)
{
    return send_photo(req, "select customer.get_attachment($1, $2)", request_path(req, "session"),
                      error);
}

static json_object *get_any_photo(struct request *req, GError **error)
{
    return send_photo(req, "select staff.get_attachment($1, $2)", req->session, error);
}

const struct route attachment_routes[] = {
    {"POST", "/api/attachments", ACCESS_PUBLIC, add_photo, .body = BODY_FORM,
     .max_body = (MAX_PHOTO_MIB + 1) * MIB},
    {"GET", "/api/attachments/:session/:id", ACCESS_PUBLIC, get_own_photo},
    {"GET", "/api/staff/attachments/:id", ACCESS_STAFF, get_any_photo},
    {0},
};
