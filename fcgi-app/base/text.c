#include "base/text.h"

#include <string.h>
#include <time.h>

char *text_timestamp(gint64 microseconds, char out[TIMESTAMP_SIZE])
{
    time_t seconds = microseconds / G_USEC_PER_SEC;
    struct tm utc;
    size_t length = strftime(out, TIMESTAMP_SIZE, "%FT%T", gmtime_r(&seconds, &utc));

    g_snprintf(out + length, TIMESTAMP_SIZE - length, ".%03dZ", (int)(microseconds / 1000 % 1000));
    return out;
}

bool text_is_blank(const char *text)
{
    while (text && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return !text || !*text;
}

char *text_shorten(const char *text, size_t max_chars)
{
    if ((size_t)g_utf8_strlen(text, -1) <= max_chars)
        return g_strdup(text);

    g_autofree char *head = g_utf8_substring(text, 0, max_chars - 1);
    return g_strconcat(head, "…", NULL);
}

bool text_holds_any(const char *text, const char *const *pieces)
{
    while (*pieces && !strcasestr(text, *pieces))
        pieces++;
    return *pieces;
}

bool text_matches(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

char *text_find(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0);
}

char *text_rewrite(char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    char *result = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);

    if (!result)
        return text;
    g_free(text);
    return result;
}

void text_append_literal(GString *markdown, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|~", *text))
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, *text);
    }
}

void text_append_link(GString *markdown, const char *text, const char *url)
{
    g_string_append(markdown, url ? "[" : "");
    text_append_literal(markdown, text);
    if (url) {
        g_string_append(markdown, "](");
        g_string_append_uri_escaped(markdown, url, "%:/?#@!$&+,;=", FALSE);
        g_string_append_c(markdown, ')');
    }
}
