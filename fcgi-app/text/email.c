#include "text/email.h"

#include <string.h>

#include "base/text.h"

#define WITHDRAWN "\\b(?:not|instead of|rather than)\\s+\\S+@\\S+"

/* A bare "at" counts only with a spelled "dot", or "I bought it at shop.example" would do. */
#define AT "(?:\\s*(?:@|[([]at[])])\\s*|\\s+at\\s+(?=\\S+\\s+dot\\s))"
#define DOT "(?:\\s*[([]dot[])]\\s*|\\s+dot\\s+|\\.)"
#define SPELLED_OUT "\\b[\\w+-]+(?:" DOT "[\\w+-]+)*" AT "[\\w-]+(?:" DOT "[\\w-]+)+"

char *email_find(const char *text)
{
    if (!strchr(text, '@'))
        return NULL;

    g_autofree char *address = text_find(text, "\\w[\\w.%+'-]{0,63}@(?:[\\w-]{1,63}\\.)+\\w{2,}");
    return address ? g_utf8_strdown(address, -1) : NULL;
}

char *email_find_meant(const char *text)
{
    if (!strchr(text, '@'))
        return NULL;

    g_autofree char *kept = text_rewrite(g_strdup(text), "(?i)" WITHDRAWN, " ");
    return email_find(kept);
}

char *email_find_garbled(const char *text)
{
    g_autofree char *spelled = text_find(text, SPELLED_OUT);
    if (!spelled)
        return text_find(text, "^\\s*(\\S+@\\S+)\\s*$");

    g_auto(GStrv) halves = g_regex_split_simple(AT, spelled, G_REGEX_CASELESS, 0);
    g_autofree char *joined = g_strjoinv("@", halves);
    g_auto(GStrv) labels = g_regex_split_simple(DOT, joined, G_REGEX_CASELESS, 0);
    return g_strjoinv(".", labels);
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
