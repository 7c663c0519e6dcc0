#include "server/form.h"

#include "base/mime.h"

#define MAX_PARTS 16

static void upload_free(void *data)
{
    struct upload *upload = data;

    g_bytes_unref(upload->bytes);
    g_free(upload->file_name);
    g_free(upload->content_type);
    g_free(upload);
}

static void add_part(GHashTable *uploads, GMimeObject *part)
{
    const char *name = g_mime_object_get_content_disposition_parameter(part, "name");
    if (!name || !GMIME_IS_PART(part))
        return;

    const char *file_name = g_mime_part_get_filename(GMIME_PART(part));
    g_autofree char *type = g_mime_content_type_get_mime_type(g_mime_object_get_content_type(part));
    struct upload *upload = g_new0(struct upload, 1);

    upload->bytes = mime_content(GMIME_PART(part));
    upload->file_name = file_name ? g_utf8_make_valid(file_name, -1) : NULL;
    upload->content_type = g_utf8_make_valid(type, -1);
    g_hash_table_insert(uploads, g_strdup(name), upload);
}

GHashTable *form_parse(const char *content_type, GBytes *body, GError **error)
{
    if (!content_type || g_ascii_strncasecmp(content_type, "multipart/form-data", 19) != 0)
        return fail(error, ERROR_UNSUPPORTED, "The body must be multipart/form-data.");

    g_autofree char *head = g_strdup_printf("Content-Type: %s\r\n\r\n", content_type);
    g_autoptr(GMimeParser) parser = mime_parser_new(head, body);
    g_autoptr(GMimeObject) form = g_mime_parser_construct_part(parser, NULL);

    int count = GMIME_IS_MULTIPART(form) ? g_mime_multipart_get_count(GMIME_MULTIPART(form)) : 0;
    if (count == 0)
        return fail(error, ERROR_INVALID, "The form has no parts, or its boundary is wrong.");
    if (count > MAX_PARTS)
        return fail(error, ERROR_TOO_LARGE, "The form has more than %d parts.", MAX_PARTS);

    GHashTable *uploads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, upload_free);
    for (int i = 0; i < count; i++)
        add_part(uploads, g_mime_multipart_get_part(GMIME_MULTIPART(form), i));
    return uploads;
}
