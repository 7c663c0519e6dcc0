#include "text/postal_parts.h"

#include <string.h>
#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "base/text.h"
#include "text/wordlist.h"

/* British, Canadian, Irish, Dutch, and the many that are digits alone. */
#define POSTCODE                                                                                   \
    "\\b([a-z]{1,2}\\d[a-z\\d]? ?\\d[a-z]{2}|[a-z]\\d[a-z] ?\\d[a-z]\\d|[a-z]\\d[\\dw] "           \
    "[a-z\\d]{4}"                                                                                  \
    "|\\d{4} ?(?-i:[A-Z]{2})|\\d{2,5}-\\d{3,4}|\\d{3} \\d{2}|\\d{4,6})\\b"
#define NAME_SIZE 128

static bool is_named(const char *code, const char *language, const char *name)
{
    g_autofree char *locale = g_strconcat("_", code, NULL);
    UChar wide[NAME_SIZE];
    char known[NAME_SIZE];
    UErrorCode status = U_ZERO_ERROR;

    uloc_getDisplayCountry(locale, language, wide, NAME_SIZE, &status);
    u_strToUTF8(known, NAME_SIZE, NULL, wide, -1, &status);
    return U_SUCCESS(status) && g_ascii_strcasecmp(known, name) == 0;
}

/* A bare code counts only where it cannot be a state: "CA" is California as often as Canada. */
static const char *country_of(const char *name, bool may_be_code)
{
    if (text_matches(name, wordlist_pattern("address", "^(${GB})$")))
        return "GB";
    for (const char *const *code = uloc_getISOCountries(); *code; code++) {
        g_autofree char *language = g_ascii_strdown(*code, -1);

        if (g_ascii_strcasecmp(name, *code) == 0
                ? may_be_code || g_str_equal(*code, "US")
                : is_named(*code, "en", name) || is_named(*code, language, name))
            return *code;
    }
    return g_ascii_strcasecmp(name, "USA") == 0 ? "US" : NULL;
}

static GPtrArray *parts_of(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text ?: "", ",;\n", -1);
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);

    for (char **piece = pieces; *piece; piece++) {
        if (*g_strstrip(*piece))
            g_ptr_array_add(parts, g_strdup(*piece));
    }
    return parts;
}

/* Cuts what the pattern finds out of the last part that has it, sparing the street. */
static void take(json_object *address, const char *key, GPtrArray *parts, guint first,
                 const char *pattern)
{
    for (guint i = parts->len; i-- > first;) {
        g_autofree char *found = text_find(parts->pdata[i], pattern);
        if (!found)
            continue;

        g_autofree char *capitals = g_ascii_strup(found, -1);
        memset(g_strrstr(parts->pdata[i], found), ' ', strlen(found));
        json_set_text(address, key, capitals);
        if (!*g_strstrip(parts->pdata[i]))
            g_ptr_array_remove_index(parts, i);
        return;
    }
}

json_object *postal_split(const char *text, const char *former)
{
    g_autoptr(GPtrArray) parts = parts_of(text);
    g_autoptr(GPtrArray) former_parts = parts_of(former);
    const char *country = parts->len > 2 ? country_of(parts->pdata[parts->len - 1], false) : NULL;
    json_object *address = json_object_new_object();

    if (country)
        g_ptr_array_remove_index(parts, parts->len - 1);
    else if (former_parts->len)
        country = country_of(former_parts->pdata[former_parts->len - 1], true);
    json_set_text(address, "country", country);

    take(address, "postcode", parts, 1, POSTCODE);
    if (text_matches(country ?: "", "^(US|CA|AU)$"))
        take(address, "region", parts, MAX(parts->len, 2) - 1,
             wordlist_pattern("address", "(?:^|\\s)([a-z]{2}|${state})$"));
    if (parts->len > 1) {
        json_set_text(address, "city", parts->pdata[parts->len - 1]);
        g_ptr_array_remove_index(parts, parts->len - 1);
    }

    g_ptr_array_add(parts, NULL);
    g_autofree char *rest = parts->len > 2 ? g_strjoinv(", ", (char **)parts->pdata + 1) : NULL;
    json_set_text(address, "address1", parts->pdata[0]);
    json_set_text(address, "address2", rest);
    return address;
}
