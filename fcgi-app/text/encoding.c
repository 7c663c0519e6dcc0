#include "text/encoding.h"

#include <string.h>

#define MARK "\xEF\xBB\xBF"

const char *encoding_of_mark(const char *bytes, size_t length)
{
    if (length >= 3 && !memcmp(bytes, MARK, 3))
        return "UTF-8";
    if (length >= 4 && (!memcmp(bytes, "\xFF\xFE\0\0", 4) || !memcmp(bytes, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    if (length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        return "UTF-16";
    return NULL;
}

char *encoding_decode(GBytes *content, const char *charset)
{
    size_t size, length;
    const char *bytes = g_bytes_get_data(content, &size) ?: "";
    g_autofree char *text = g_convert(
        bytes, size, "UTF-8", encoding_of_mark(bytes, size) ?: charset ?: "UTF-8", NULL, &length, NULL);

    if (!text || !g_utf8_validate(text, length, NULL))
        return NULL;
    return g_strdup(text + (g_str_has_prefix(text, MARK) ? strlen(MARK) : 0));
}
