/* A JSON scanner that allocates nothing and never reads past a span's end. */
#include "clients/span.h"

#include <string.h>

#define MAX_DIGITS 9

static const char *skip_separators(const char *at, const char *end)
{
    while (at < end && ((guchar)*at <= ' ' || *at == ',' || *at == ':'))
        at++;
    return at;
}

/* These two return where the value ends, or NULL if it does not. */
static const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        if (*at == '"')
            return at + 1;
        if (*at == '\\' && ++at == end)
            break;
    }
    return NULL;
}

static const char *skip_value(const char *at, const char *end)
{
    if (*at == '"')
        return skip_string(at, end);
    if (*at != '{' && *at != '[') {
        const char *start = at;
        while (at < end && (g_ascii_isalnum(*at) || *at == '-' || *at == '+' || *at == '.'))
            at++;
        return at > start ? at : NULL;
    }
    for (size_t depth = 0; at && at < end;) {
        if (*at == '{' || *at == '[')
            depth++;
        else if ((*at == '}' || *at == ']') && --depth == 0)
            return at + 1;
        at = *at == '"' ? skip_string(at, end) : at + 1;
    }
    return NULL;
}

static bool take_value(struct span *rest, struct span *value)
{
    const char *at = skip_separators(rest->at, rest->end);
    const char *end = at < rest->end ? skip_value(at, rest->end) : NULL;

    *value = end && *at != 'n' ? (struct span){at, end} : (struct span){0};
    rest->at = end;
    return end != NULL;
}

struct span span_of(const char *text, size_t length)
{
    struct span rest = {text, text + length}, value;

    take_value(&rest, &value);
    return value;
}

bool span_opens(struct span value, char bracket)
{
    return value.at && *value.at == bracket;
}

bool span_is(struct span value, const char *text)
{
    size_t length = strlen(text);

    return span_opens(value, '"') && (size_t)(value.end - value.at) == length + 2 &&
           memcmp(value.at + 1, text, length) == 0;
}

bool span_next(struct span *rest, struct span *key, struct span *value)
{
    if (!rest->at || rest->at == rest->end)
        return false;
    rest->at += *rest->at == (key ? '{' : '[');
    return (!key || take_value(rest, key)) && take_value(rest, value);
}

struct span span_get(struct span object, const char *key)
{
    for (struct span name, value; span_next(&object, &name, &value);)
        if (span_is(name, key))
            return value;
    return (struct span){0};
}

gint64 span_count(struct span value)
{
    gint64 count = 0;

    if (!value.at || value.end - value.at > MAX_DIGITS)
        return -1;
    for (; value.at < value.end; value.at++) {
        if (!g_ascii_isdigit(*value.at))
            return -1;
        count = count * 10 + (*value.at - '0');
    }
    return count;
}

static void append_code_unit(GString *out, const char digits[4])
{
    gunichar unit = 0;

    for (int i = 0; i < 4; i++)
        unit = unit << 4 | (g_ascii_xdigit_value(digits[i]) & 0xf);

    const guchar *last = (guchar *)out->str + out->len - MIN(out->len, 3);
    if ((unit & 0xfc00) == 0xdc00 && out->len >= 3 && last[0] == 0xed && last[1] >> 4 == 0xa) {
        gunichar high = (last[1] & 0xf) << 6 | (last[2] & 0x3f);
        unit = 0x10000 + (high << 10 | (unit & 0x3ff));
        g_string_truncate(out, out->len - 3);
    }
    g_string_append_unichar(out, unit);
}

void span_append_text(GString *out, struct span value)
{
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";

    if (!span_opens(value, '"'))
        return;
    for (const char *at = value.at + 1, *end = value.end - 1; at < end;) {
        const char *escape = memchr(at, '\\', end - at) ?: end;
        g_string_append_len(out, at, escape - at);
        if (escape == end)
            break;
        if (escape[1] == 'u' && end - escape >= 6) {
            append_code_unit(out, escape + 2);
            at = escape + 6;
        } else {
            const char *letter = strchr(letters, escape[1]);
            g_string_append_c(out, letter ? controls[letter - letters] : escape[1]);
            at = escape + 2;
        }
    }
}
