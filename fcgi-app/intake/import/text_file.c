#include "intake/import/text_file.h"

#include <string.h>
#include <unistd.h>

#include "text/encoding.h"

#define PIECE_SIZE 65536
#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct pieces {
    struct text_file *file;
    GIOChannel *channel;
    gint64 line;
    size_t length; /* 0 at the end of the file */
    char text[PIECE_SIZE + 1];
};

static bool next_piece(struct pieces *pieces, GError **error)
{
    g_autoptr(GError) cause = NULL;

    g_io_channel_read_chars(pieces->channel, pieces->text, PIECE_SIZE, &pieces->length, &cause);
    pieces->text[pieces->length] = '\0';
    for (const char *at = pieces->text; (at = strchr(at, '\n')); at++)
        pieces->line++;

    if (cause && cause->domain != G_CONVERT_ERROR)
        return fail(error, ERROR_INVALID, "The file cannot be read: %s.", cause->message);
    if (cause || strlen(pieces->text) < pieces->length) {
        pieces->file->is_misencoded = true;
        return fail(error, ERROR_UNREADABLE,
                    "Line %" G_GINT64_FORMAT " is not %s text. Save the file as “CSV UTF-8”, or "
                    "name its encoding.",
                    pieces->line, pieces->file->encoding ?: "UTF-8");
    }
    return true;
}

static bool opens_json(const char *text)
{
    text += strspn(text, BLANKS);
    return *text == '{' || (*text == '[' && !g_ascii_isalpha(text[1]));
}

/* Around CSV a fence does no harm: it is skipped as a title or a ruled line is. */
static bool opens_fenced_json(const char *text)
{
    text += strspn(text, BLANKS);
    return g_str_has_prefix(text, "```") && opens_json(text + strcspn(text, "{[\r\n"));
}

static bool feed_all(struct pieces *pieces, const struct table_sink *sink, off_t size,
                     GError **error)
{
    struct text_file *file = pieces->file;
    const char *text = pieces->text;

    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    if (opens_fenced_json(text))
        return fail(error, ERROR_UNREADABLE,
                    "The JSON is inside a Markdown code fence. Remove the ``` marks before and "
                    "after it, and any “json” beside them.");
    file->is_json = opens_json(text);

    g_autoptr(JsonTable) json = file->is_json ? json_table_new(sink) : NULL;
    g_autoptr(CsvTable) csv = json ? NULL : csv_table_new(text, strlen(text), sink);
    for (; pieces->length; text = pieces->text) {
        size_t length = pieces->text + pieces->length - text;
        if (!(json ? json_table_feed(json, text, length, error)
                   : csv_table_feed(csv, text, length, error)))
            return false;
        file->progress((double)lseek(file->fd, 0, SEEK_CUR) / size, sink->data);
        if (!next_piece(pieces, error))
            return false;
    }
    return json ? json_table_end(json, error) : csv_table_end(csv, error);
}

bool text_file_read(struct text_file *file, const struct table_sink *sink, GError **error)
{
    off_t size = lseek(file->fd, 0, SEEK_END);

    if (size < 0 || lseek(file->fd, 0, SEEK_SET) < 0)
        return fail(error, ERROR_INVALID, "The file is read twice, so it cannot be a pipe.");

    char start[4];
    ssize_t length = pread(file->fd, start, sizeof start, 0);
    file->encoding = encoding_of_mark(start, MAX(length, 0)) ?: file->encoding;

    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(file->fd);
    g_io_channel_set_buffer_size(channel, PIECE_SIZE);
    if (file->encoding &&
        g_io_channel_set_encoding(channel, file->encoding, NULL) != G_IO_STATUS_NORMAL)
        return fail(error, ERROR_INVALID, "There is no encoding “%s”.", file->encoding);

    g_autofree struct pieces *pieces = g_new(struct pieces, 1);
    pieces->file = file;
    pieces->channel = channel;
    pieces->line = 1;
    return next_piece(pieces, error) && feed_all(pieces, sink, size, error);
}
