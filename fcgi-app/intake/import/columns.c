#include "intake/import/columns.h"

#include <string.h>

char *column_key(const char *name)
{
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    GString *key = g_string_new(NULL);
    bool in_remark = false;

    /* These two remarks tell columns apart: "City (Shipping)" is "Shipping City". */
    if (plain && strcasestr(plain, "(billing)"))
        g_string_append(key, "billing");
    if (plain && strcasestr(plain, "(shipping)"))
        g_string_append(key, "shipping");
    for (const char *at = plain; at && *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (strchr("([])", *at))
            in_remark = *at == '(' || *at == '[';
        else if (!in_remark && g_unichar_isalnum(letter))
            g_string_append_unichar(key, g_unichar_tolower(letter));
    }
    return g_string_free(key, false);
}

struct header {
    const struct import_kind *kind;
    int *column_of;
    const char *const *names;
    GPtrArray *keys;
    bool *taken;
};

/* The first free column with this key, or -1. */
static int find_free(const struct header *header, const char *key)
{
    for (guint i = 0; *key && i < header->keys->len; i++) {
        if (!header->taken[i] && g_str_equal(header->keys->pdata[i], key))
            return i;
    }
    return -1;
}

/* "Price (net)" and "Price (gross)" share a key, so the exact name is tried first. */
static int find_chosen(const struct header *header, const char *name)
{
    for (guint i = 0; i < header->keys->len; i++) {
        if (g_str_equal(header->names[i], name))
            return i;
    }
    g_autofree char *key = column_key(name);
    return find_free(header, key);
}

static bool has_companion(const struct header *header, const char *name)
{
    int field = import_field_index(header->kind, name);
    return (field >= 0 && header->column_of[field] >= 0) ||
           g_ptr_array_find_with_equal_func(header->keys, name, g_str_equal, NULL);
}

static int find_field(const struct header *header, const struct import_field *field)
{
    g_autofree char *own = column_key(field->name);
    g_autofree char *aliases = g_strdup(field->aliases);
    int column = find_free(header, own);

    for (char *rest = aliases; rest && column < 0;) {
        char *companion = strsep(&rest, " ");
        const char *alias = strsep(&companion, "+");
        if (!companion || has_companion(header, companion))
            column = find_free(header, alias);
    }
    return column;
}

static void apply_chosen(struct header *header, json_object *chosen)
{
    json_object_object_foreach (chosen, name, value) {
        int column = find_chosen(header, name);
        int field = value ? import_field_index(header->kind, json_object_get_string(value)) : -1;
        if (column >= 0)
            header->taken[column] = true;
        if (column >= 0 && field >= 0)
            header->column_of[field] = column;
    }
}

int columns_match(const struct import_kind *kind, json_object *chosen, const char *const *names,
                  int count, int column_of[IMPORT_MAX_FIELDS])
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree bool *taken = g_new0(bool, count + 1);
    struct header header = {kind, column_of, names, keys, taken};
    int matched = 0;

    for (int i = 0; i < count; i++)
        g_ptr_array_add(keys, column_key(names[i]));
    for (int i = 0; i < IMPORT_MAX_FIELDS; i++)
        column_of[i] = -1;
    if (chosen)
        apply_chosen(&header, chosen);

    for (int i = 0; kind->fields[i].name; i++) {
        if (column_of[i] < 0)
            column_of[i] = find_field(&header, &kind->fields[i]);
        if (column_of[i] >= 0) {
            taken[column_of[i]] = true;
            matched++;
        }
    }
    return matched;
}

static bool is_read(json_object *found, const char *field)
{
    JSON_FOREACH (column, found) {
        if (g_strcmp0(json_get_text(column, "field"), field) == 0)
            return true;
    }
    return false;
}

static bool check_chosen(const struct import_kind *kind, json_object *chosen, json_object *found,
                         GError **error)
{
    json_object_object_foreach (chosen, name, value) {
        const char *field = json_object_get_string(value) ?: "";
        if (*field && import_field_index(kind, field) < 0)
            return fail(error, ERROR_INVALID, "There is no field “%s” in %s.", field, kind->name);
        if (*field && !is_read(found, field))
            return fail(error, ERROR_INVALID, "The file has no column “%s”.", name);
    }
    return true;
}

bool columns_check(const struct import_kind *kind, json_object *chosen, json_object *found,
                   GError **error)
{
    size_t read = 0;

    /* Whoever has mapped a column has looked at the file. */
    if (chosen && json_object_object_length(chosen))
        return check_chosen(kind, chosen, found, error);

    JSON_FOREACH (column, found) {
        g_autofree char *key = column_key(json_get_text(column, "name"));
        if (g_strv_contains(kind->foreign, key))
            return fail(error, ERROR_UNREADABLE,
                        "This does not look like a file of %s: it has a column “%s”.", kind->name,
                        json_get_text(column, "name"));
        read += json_get(column, "field") != NULL;
    }
    if (read == 1 && json_length(found) > 1)
        return fail(error, ERROR_UNREADABLE, "Only one of the %zu columns has a known name.",
                    json_length(found));
    return true;
}
