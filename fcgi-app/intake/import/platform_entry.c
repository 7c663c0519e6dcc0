#include "intake/import/platform_entry.h"

#include <string.h>

#include "base/text.h"
#include "intake/import/words.h"
#include "text/email.h"

const char *entry_text(json_object *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text_is_blank(text) ? NULL : text;
}

bool entry_says(json_object *object, const char *key, const char *word)
{
    return g_ascii_strcasecmp(json_get_text(object, key) ?: "", word) == 0;
}

bool entry_has(json_object *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}

static bool is_usable(const char *key, const char *text)
{
    if (!text)
        return false;
    if (g_str_equal(key, "email"))
        return email_is_address(text);
    if (g_str_has_suffix(key, "url"))
        return is_web_address(text);
    return !g_str_equal(key, "sku") || !is_rounded(text);
}

void entry_copy(json_object *plain, json_object *from, const char *const *pairs)
{
    for (; *pairs; pairs += 2) {
        if (is_usable(pairs[0], entry_text(from, pairs[1])))
            json_set(plain, pairs[0], json_object_get(json_get(from, pairs[1])));
    }
}

json_object *entry_append(json_object *plain, const char *list, json_object *value)
{
    if (!json_get(plain, list))
        json_set(plain, list, json_object_new_array());
    json_object_array_add(json_get(plain, list), value);
    return value;
}

/* WooCommerce writes each time twice, neither with an offset: in UTC, and in the shop's zone. */
void entry_copy_time(json_object *plain, const char *field, json_object *from, const char *key)
{
    g_autofree char *utc_key = g_strconcat(key, "_gmt", NULL);
    const char *utc = entry_text(from, utc_key);
    g_autofree char *time = utc ? g_strconcat(utc, strchr(utc, 'Z') ? "" : "Z", NULL) : NULL;

    json_set_text(plain, field, time ?: entry_text(from, key));
}
