#include "eval/script.h"

#include <string.h>

#include "base/text.h"

bool script_is_text_list(json_object *value)
{
    JSON_FOREACH (item, value) {
        if (!json_object_is_type(item, json_type_string))
            return false;
    }
    return json_object_is_type(value, json_type_array);
}

static bool check_member(const char *key, json_object *value, GError **error)
{
    static const char *const lists[] = {"calls", "shows", "hides", NULL};

    if (g_strv_contains(lists, key))
        return script_is_text_list(value) ||
               fail(error, ERROR_INVALID, "\"%s\" must be a list of texts.", key);
    return g_str_equal(key, "say") || g_str_equal(key, "opens") ||
           fail(error, ERROR_INVALID, "a turn cannot have \"%s\".", key);
}

bool script_check(json_object *conversation, script_check_fn *check, GError **error)
{
    if (!json_get_text(conversation, "id") || !json_length(json_get(conversation, "turns")))
        return fail(error, ERROR_INVALID, "it needs an \"id\" and some \"turns\".");
    JSON_FOREACH (turn, json_get(conversation, "turns")) {
        if (text_is_blank(json_get_text(turn, "say")))
            return fail(error, ERROR_INVALID, "a turn has nothing to \"say\".");
        json_object_object_foreach (turn, key, value)
            if (!check(key, value, error))
                return false;
    }
    return true;
}

char *script_read(const char *path, GError **error)
{
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    return g_strdup(text + (g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0));
}

json_object *script_load(const char *path, const char *prefix, GError **error)
{
    g_autofree char *text = script_read(path, error);

    if (!text)
        return NULL;

    g_autoptr(json_object) file = json_parse(text, -1, error);
    g_autoptr(json_object) chosen = json_object_new_array();

    if (!file) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    JSON_FOREACH (conversation, json_get(file, "conversations")) {
        if (!script_check(conversation, check_member, error)) {
            g_prefix_error(error, "%s, conversation %zu: ", path, conversation_index + 1);
            return NULL;
        }
        if (g_str_has_prefix(json_get_text(conversation, "id"), prefix))
            json_object_array_add(chosen, json_object_get(conversation));
    }
    if (!json_length(chosen))
        return fail(error, ERROR_INVALID, "%s has no \"conversations\"%s%s.", path,
                    *prefix ? " whose id starts with " : "", prefix);
    return g_steal_pointer(&chosen);
}

/* Case, emphasis and the commas in a number make no difference. */
static char *plain(const char *text)
{
    char *folded = g_utf8_casefold(text, -1), *out = folded;

    for (const char *c = folded; *c; c++) {
        if (!strchr(",*\\", *c))
            *out++ = *c;
    }
    *out = '\0';
    return folded;
}

/* Whether the text holds any of "this|that". */
static bool holds_any(const char *text, const char *choices)
{
    g_autofree char *haystack = plain(text), *needles = plain(choices);
    g_auto(GStrv) each = g_strsplit(needles, "|", -1);

    for (char **needle = each; *needle; needle++) {
        if (strstr(haystack, *needle))
            return true;
    }
    return false;
}

static bool called_any(json_object *played, const char *tools)
{
    JSON_FOREACH (call, json_get(played, "calls")) {
        if (holds_any(json_get_text(call, "tool"), tools))
            return true;
    }
    return false;
}

char *script_judge(json_object *scripted, json_object *played)
{
    const char *answer = json_get_text(played, "answer") ?: "";
    const char *opened = json_get_text(played, "opened");
    const char *opens = json_get_text(scripted, "opens") ?: "nothing";

    if (json_get_bool(played, "changed_shop"))
        return g_strdup("changed a product or an order");
    if (!holds_any(opened, opens))
        return g_strdup_printf("opened %s, not %s", opened, opens);
    JSON_FOREACH (tools, json_get(scripted, "calls")) {
        if (!called_any(played, json_object_get_string(tools)))
            return g_strdup_printf("did not call %s", json_object_get_string(tools));
    }
    JSON_FOREACH (words, json_get(scripted, "shows")) {
        if (!holds_any(answer, json_object_get_string(words)))
            return g_strdup_printf("did not say \"%s\"", json_object_get_string(words));
    }
    JSON_FOREACH (words, json_get(scripted, "hides")) {
        if (holds_any(answer, json_object_get_string(words)))
            return g_strdup_printf("said \"%s\"", json_object_get_string(words));
    }
    return NULL;
}
