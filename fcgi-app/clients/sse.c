/* The event-stream format of the HTML standard, less what serves reconnection. */
#include "clients/sse.h"

#include <string.h>

#define MAX_EVENT_BYTES (1 << 20)
#define BOM "\xef\xbb\xbf"

struct sse_reader {
    sse_event_fn *on_event;
    void *data;
    GString *line;  /* the start of a line that a read cut short */
    GString *event; /* the data lines so far, each with its newline */
    bool is_error;
    bool past_first_line;
    bool after_cr;
};

SseReader *sse_reader_new(sse_event_fn *on_event, void *data)
{
    SseReader *reader = g_new(SseReader, 1);

    *reader = (SseReader){on_event, data, g_string_new(NULL), g_string_new(NULL)};
    return reader;
}

void sse_reader_free(SseReader *reader)
{
    g_string_free(reader->line, true);
    g_string_free(reader->event, true);
    g_free(reader);
}

static void dispatch(SseReader *reader)
{
    GString *event = reader->event;

    if (event->len) {
        g_string_truncate(event, event->len - 1);
        reader->on_event(event->str, event->len, reader->is_error, reader->data);
        g_string_truncate(event, 0);
    }
    reader->is_error = false;
}

static bool equals(const char *start, const char *end, const char *word)
{
    return (size_t)(end - start) == strlen(word) && memcmp(start, word, end - start) == 0;
}

static void take_line(SseReader *reader, const char *line, const char *end)
{
    if (!reader->past_first_line && end - line >= 3 && equals(line, line + 3, BOM))
        line += 3;
    reader->past_first_line = true;
    if (line == end) {
        dispatch(reader);
        return;
    }

    const char *colon = memchr(line, ':', end - line) ?: end;
    const char *value = colon + (colon < end);
    value += value < end && *value == ' ';

    bool is_error = equals(line, colon, "error");
    if (is_error || equals(line, colon, "data")) {
        g_string_append_len(reader->event, value, end - value);
        g_string_append_c(reader->event, '\n');
    }
    if (is_error || (equals(line, colon, "event") && equals(value, end, "error")))
        reader->is_error = true;
}

bool sse_reader_feed(SseReader *reader, const char *bytes, size_t length)
{
    const char *end = bytes + length;

    while (bytes < end) {
        bytes += reader->after_cr && *bytes == '\n';
        const char *stop = memchr(bytes, '\n', end - bytes) ?: end;
        stop = memchr(bytes, '\r', stop - bytes) ?: stop;
        reader->after_cr = stop < end && *stop == '\r';

        if (stop < end && !reader->line->len) {
            take_line(reader, bytes, stop);
        } else {
            g_string_append_len(reader->line, bytes, stop - bytes);
            if (stop == end)
                break;
            take_line(reader, reader->line->str, reader->line->str + reader->line->len);
            g_string_truncate(reader->line, 0);
        }
        bytes = stop + 1;
    }
    return reader->line->len + reader->event->len <= MAX_EVENT_BYTES;
}
