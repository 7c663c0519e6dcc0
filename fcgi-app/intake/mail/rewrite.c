#include "intake/mail/rewrite.h"

#include <glib.h>

char *rewrite(char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    char *result = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);

    if (!result)
        return text;
    g_free(text);
    return result;
}
