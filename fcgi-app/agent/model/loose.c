/* JSON with the habits of Python and prose: any quotes or none, stray commas, comments. */
#include "agent/model/loose.h"

#include <string.h>

#define MAX_DEPTH 8

static const struct quote {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};

static bool read_value(const char **at, int depth, json_object **value);

static const char *skip_space(const char *at)
{
    for (;; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\r\n");
        if (!g_str_has_prefix(at, "// ") && !g_str_has_prefix(at, "# "))
            return at;
    }
}

static const struct quote *quote_at(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++)
        if (strncmp(at, quotes[i].open, strlen(quotes[i].open)) == 0)
            return &quotes[i];
    return NULL;
}

/* A quote that more words follow is part of the text, as in "the 27" monitor" or 'it's'. */
static bool ends_string(const char *after)
{
    const char *next = after + strspn(after, " \t");

    return strchr(",:=}])`\r\n", *next) || skip_space(next) > next ||
           (next > after && quote_at(next));
}

/* JSON's escapes are decoded. Before any other character, a backslash is dropped. */
static char *unescape(const char *at, const char *end)
{
    g_autoptr(GString) quoted = g_string_new("\"");

    for (; at < end; at++) {
        bool is_escaped = *at == '\\';

        at += is_escaped;
        if (strchr(is_escaped ? "\"\\bfnrt" : "\"", *at) ||
            (is_escaped && *at == 'u' && strspn(at + 1, "0123456789abcdefABCDEF") >= 4))
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *at);
    }

    g_autoptr(json_object) text = json_tokener_parse(g_string_append_c(quoted, '"')->str);

    return text ? g_utf8_make_valid(json_object_get_string(text), json_object_get_string_len(text))
                : NULL;
}

static char *read_string(const char **at, const struct quote *quote)
{
    const char *start = *at + strlen(quote->open), *end = start;
    size_t close_length = strlen(quote->close);

    while (strncmp(end, quote->close, close_length) != 0 || !ends_string(end + close_length)) {
        if (!*end)
            return NULL;
        end += *end == '\\' && end[1] ? 2 : 1;
    }
    *at = end + close_length;
    return unescape(start, end);
}

/* Leaves `at` alone if no key stands there. */
static char *read_key(const char **at)
{
    const char *end = *at;
    const struct quote *quote = quote_at(end);
    g_autofree char *key = quote ? read_string(&end, quote) : NULL;

    if (!quote) {
        while (g_ascii_isalnum(*end) || *end == '_')
            end++;
        key = g_strndup(*at, end - *at);
    }
    end = skip_space(end);
    if (!key || !*key || (*end != ':' && *end != '='))
        return NULL;
    *at = end + 1;
    return g_ascii_strdown(key, -1);
}

/* Objects, lists and argument lists differ only in their bracket and in which items have keys. */
static json_object *read_items(const char **at, int depth)
{
    char close = **at == '{' ? '}' : **at == '[' ? ']' : ')';
    g_autoptr(json_object) items =
        close == ']' ? json_object_new_array() : json_object_new_object();
    int unnamed = 0;

    for (*at = skip_space(*at + 1); **at != close; *at = skip_space(*at + (**at == ','))) {
        g_autofree char *key = close == ']' ? NULL : read_key(at);
        json_object *value;

        if ((!key && close == '}') || !read_value(at, depth + 1, &value))
            return NULL;
        if (!key && close == ')')
            key = g_strdup_printf("%d", unnamed++);
        if (key)
            json_set(items, key, value);
        else
            json_object_array_add(items, value);
        *at = skip_space(*at);
    }
    ++*at;
    return g_steal_pointer(&items);
}

static bool read_value(const char **at, int depth, json_object **value)
{
    *at = skip_space(*at);
    *value = NULL;
    if (**at == '{' || **at == '[')
        return depth < MAX_DEPTH && (*value = read_items(at, depth));

    const struct quote *quote = quote_at(*at);
    size_t length = strcspn(*at, ",}])\n");
    if (!length)
        return false;

    g_autofree char *text = quote ? read_string(at, quote) : g_strchomp(g_strndup(*at, length));
    if (!quote)
        *at += length;
    if (text && (quote || (!g_str_equal(text, "null") && !g_str_equal(text, "None"))))
        *value = json_object_new_string(text);
    return text != NULL;
}

json_object *loose_value(const char *text)
{
    json_object *value = NULL;

    /* Doubled braces, as in a prompt template, or an object in quotes with nothing escaped. */
    text += g_str_has_prefix(text, "{{") || g_str_has_prefix(text, "\"{\"");
    if (*text == '{' || *text == '[' || quote_at(text))
        read_value(&text, 0, &value);
    return value;
}

json_object *loose_arguments(const char *text)
{
    return *text == '(' ? read_items(&text, 0) : NULL;
}
