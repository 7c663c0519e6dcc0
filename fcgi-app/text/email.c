#include "text/email.h"

#include <string.h>

#include "base/text.h"

char *email_find(const char *text)
{
    if (!strchr(text, '@'))
        return NULL;

    g_autofree char *address = text_find(text, "\\w[\\w.%+'-]{0,63}@(?:[\\w-]{1,63}\\.)+\\w{2,}");
    return address ? g_utf8_strdown(address, -1) : NULL;
}

bool email_is_address(const char *text)
{
    const char *at = strchr(text, '@');
    return at && at != text && at[1] && !strchr(at + 1, '@') && !strpbrk(text, " <>,;");
}

char *email_blank_out(const char *text)
{
    char *copy = g_strdup(text);

    return strchr(text, '@') ? text_rewrite(copy, "(?<!\\S)\\S+@\\S+", " ") : copy;
}
