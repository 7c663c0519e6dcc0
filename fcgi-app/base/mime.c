#include "base/mime.h"

GMimeParser *mime_parser_new(const char *head, GBytes *body)
{
    g_mime_init();

    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new();
    if (*head)
        g_mime_stream_write_string(stream, head);
    if (g_bytes_get_size(body) > 0)
        g_mime_stream_write(stream, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
    g_mime_stream_reset(stream);
    return g_mime_parser_new_with_stream(stream);
}

GBytes *mime_content(GMimePart *part)
{
    GByteArray *bytes = g_byte_array_new();
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(bytes);
    GMimeDataWrapper *content = g_mime_part_get_content(part);

    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);
    if (content)
        g_mime_data_wrapper_write_to_stream(content, stream);
    g_object_unref(stream);
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *mime_write(GMimeMessage *message)
{
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new();
    GMimeFormatOptions *format = g_mime_format_options_new();

    g_mime_format_options_set_newline_format(format, GMIME_NEWLINE_FORMAT_DOS);
    g_mime_object_write_to_stream(GMIME_OBJECT(message), format, stream);
    g_mime_format_options_free(format);

    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    return g_bytes_new(bytes->data, bytes->len);
}

char *mime_base64(GBytes *bytes)
{
    return g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
