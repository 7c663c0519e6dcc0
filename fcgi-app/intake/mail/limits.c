#include "intake/mail/limits.h"

#include <string.h>

#define MOST_PARTS 200
#define MOST_DEPTH 20
#define MOST_HEADER_KIB 256
/* Each part begins with such a line, but a text may have them too: far more than MOST_PARTS. */
#define MOST_DASHED_LINES 20000

#define TOO_MANY_PARTS "The mail has over " G_STRINGIFY(MOST_PARTS) " parts."

struct survey {
    size_t dashed_lines, header_bytes;
    bool in_headers, in_type;
    bool encloses_mail; /* the headers of an attached mail follow those that are being read */
    bool in_digest;     /* where every part is a mail */
};

static bool holds(const char *line, size_t length, const char *word)
{
    for (size_t at = 0, size = strlen(word); at + size <= length; at++) {
        if (g_ascii_strncasecmp(line + at, word, size) == 0)
            return true;
    }
    return false;
}

static void survey_line(struct survey *s, const char *line, size_t length)
{
    bool is_folded = *line == ' ' || *line == '\t';

    if (length >= 2 && line[0] == '-' && line[1] == '-') {
        s->dashed_lines++;
        s->in_headers = true;
        s->encloses_mail = s->in_digest;
    }
    if (length == 0 || (length == 1 && *line == '\r')) {
        s->in_headers = s->in_headers && s->encloses_mail;
        s->encloses_mail = false;
    } else if (s->in_headers && (is_folded || memchr(line, ':', length))) {
        s->header_bytes += length;
        if (!is_folded)
            s->in_type = holds(line, MIN(length, strlen("content-type")), "content-type");
        s->encloses_mail |= s->in_type && holds(line, length, "message");
        s->in_digest |= s->in_type && holds(line, length, "digest");
    }
}

/* Bounds what the parser will build, from the lines alone. */
static bool is_affordable(GBytes *raw, GError **error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(raw, &size);
    struct survey survey = {.in_headers = true};

    if (size > MAX_MAIL_BYTES)
        return fail(error, ERROR_TOO_LARGE, "The mail is over %d MiB.", MAX_MAIL_MIB);
    for (size_t at = 0, length; at < size; at += length + 1) {
        const char *end = memchr(bytes + at, '\n', size - at) ?: bytes + size;

        length = end - (bytes + at);
        survey_line(&survey, bytes + at, length);
        if (survey.dashed_lines > MOST_DASHED_LINES)
            return fail(error, ERROR_TOO_LARGE, TOO_MANY_PARTS);
        if (survey.header_bytes > (size_t)MOST_HEADER_KIB << 10)
            return fail(error, ERROR_TOO_LARGE, "The headers of the mail's parts are over %d KiB.",
                        MOST_HEADER_KIB);
    }
    return true;
}

static bool count_parts(GMimeObject *part, int depth, int *parts, GError **error)
{
    if (depth > MOST_DEPTH)
        return fail(error, ERROR_TOO_LARGE, "The mail's parts are nested over %d deep.",
                    MOST_DEPTH);
    if (GMIME_IS_PART(part) && ++*parts > MOST_PARTS)
        return fail(error, ERROR_TOO_LARGE, TOO_MANY_PARTS);

    if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        return !inner || count_parts(g_mime_message_get_mime_part(inner), depth + 1, parts, error);
    }
    GMimeMultipart *whole = GMIME_IS_MULTIPART(part) ? GMIME_MULTIPART(part) : NULL;
    for (int i = 0; whole && i < g_mime_multipart_get_count(whole); i++) {
        if (!count_parts(g_mime_multipart_get_part(whole, i), depth + 1, parts, error))
            return false;
    }
    return true;
}

GMimeMessage *limits_parse(GBytes *raw, GError **error)
{
    if (!is_affordable(raw, error))
        return NULL;

    g_autoptr(GMimeParser) parser = mime_parser_new("", raw);
    g_autoptr(GMimeMessage) message = g_mime_parser_construct_message(parser, NULL);
    if (!message)
        return fail(error, ERROR_INVALID, "This is not a mail: it does not begin with headers.");
    if (!count_parts(g_mime_message_get_mime_part(message), 0, &(int){0}, error))
        return NULL;
    return g_steal_pointer(&message);
}
