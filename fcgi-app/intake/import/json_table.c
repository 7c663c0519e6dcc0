/*
 * JSON entries as rows. json-c builds whole values only, so a long list is cut into its entries
 * first, and a 0 stands in for them in what is left: memory holds one entry at a time.
 */
#include <string.h>

#include "intake/import/platform.h"
#include "intake/import/table.h"

static const char *const list_keys[] = {"orders", "products", "entries", "faq",
                                        "faqs",   "data",     "results", NULL};

/* Lists that describe their entry. Unlike its variants or items, they make no further rows. */
static const char *const side_lists[] = {
    "images", "categories", "brands", "downloads", "default_attributes", "meta_data", NULL};

struct json_table {
    const struct table_sink *sink;
    GString *outer, *entry;
    int depth;
    int list_depth; /* the depth inside the list of entries; 0 outside it */
    bool has_list, in_string, escaped;

    gint64 number;
    GPtrArray *header; /* the names last announced */
};

struct flat_row {
    GPtrArray *names, *cells;
    size_t index;  /* which element of each nested list of objects this row shows */
    size_t needed; /* the length of the longest such list */
};

static char *cell_text(json_object *value)
{
    /* json-c clamps a longer integer. Written this way, it is refused as a rounded number. */
    if (json_object_is_type(value, json_type_int) && json_object_get_uint64(value) == G_MAXUINT64)
        return g_strdup("1.8E+19");
    if (!json_object_is_type(value, json_type_array))
        return g_strdup(value ? json_object_get_string(value) : "");

    GString *lines = g_string_new(NULL);
    JSON_FOREACH (item, value) {
        g_autofree char *line = cell_text(item);
        g_string_append_printf(lines, "%s\n", line);
    }
    return g_string_free(lines, false);
}

static void add_cell(struct flat_row *row, char *name, char *text)
{
    g_ptr_array_add(row->names, name);
    g_ptr_array_add(row->cells, text);
}

static void add_option(struct flat_row *row, size_t index, const char *name, json_object *value)
{
    g_autoptr(GString) values = g_string_new(NULL);

    add_cell(row, g_strdup_printf("option%zu_name", index + 1), g_strdup(name ?: ""));
    if (!json_object_is_type(value, json_type_array)) {
        if (value)
            add_cell(row, g_strdup_printf("option%zu", index + 1), cell_text(value));
        return;
    }
    for (size_t i = 0; i < json_length(value); i++)
        g_string_append_printf(values, "%s%s", i ? ", " : "",
                               json_object_get_string(json_at(value, i)) ?: "");
    add_cell(row, g_strdup_printf("option%zu", index + 1), g_strdup(values->str));
}

/* {"Size": "M"}, [{"name": "Size", "value": "M"}], or a platform's spelling of that. */
static void flatten_options(struct flat_row *row, json_object *options)
{
    size_t count = 0;

    if (json_object_is_type(options, json_type_object)) {
        json_object_object_foreach (options, name, value)
            add_option(row, count++, name, value);
        return;
    }
    for (; count < json_length(options); count++) {
        json_object *option = json_at(options, count);
        if (json_object_is_type(option, json_type_string))
            add_option(row, count, json_object_get_string(option), NULL);
        else
            add_option(row, count, json_get_text(option, "name"),
                       json_get(option, "value") ?: json_get(option, "option")
                                                  ?: json_get(option, "options"));
    }
}

static bool is_options(const char *prefix, const char *key, json_object *value)
{
    return (!prefix || g_str_equal(prefix, "variants")) &&
           (g_str_equal(key, "options") || g_str_equal(key, "attributes")) &&
           (json_object_is_type(value, json_type_array) ||
            (*key == 'o' && json_object_is_type(value, json_type_object)));
}

static char *names_of(json_object *list)
{
    GString *lines = g_string_new(NULL);

    JSON_FOREACH (item, list)
        g_string_append_printf(lines, "%s\n", json_get_text(item, "name") ?: "");
    return g_string_free(lines, false);
}

/* {"customer": {"email": …}} gives the column customer.email, and a list of objects gives rows. */
static void flatten(struct flat_row *row, const char *prefix, json_object *object)
{
    json_object_object_foreach (object, key, value) {
        g_autofree char *name = prefix ? g_strconcat(prefix, ".", key, NULL) : g_strdup(key);

        if (is_options(prefix, key, value)) {
            flatten_options(row, value);
            continue;
        }
        if (json_object_is_type(json_at(value, 0), json_type_object)) {
            if (g_str_equal(name, "tags"))
                add_cell(row, g_strdup(name), names_of(value));
            if (prefix || g_str_equal(name, "tags"))
                continue;
            bool makes_rows = !g_strv_contains(side_lists, key);
            if (makes_rows)
                row->needed = MAX(row->needed, json_length(value));
            value = json_at(value, makes_rows ? row->index : 0);
        }
        if (json_object_is_type(value, json_type_object))
            flatten(row, name, value);
        else if (value)
            add_cell(row, g_steal_pointer(&name), cell_text(value));
    }
}

static bool same_names(const GPtrArray *a, const GPtrArray *b)
{
    for (guint i = 0; i < a->len && a->len == b->len; i++) {
        if (!g_str_equal(a->pdata[i], b->pdata[i]))
            return false;
    }
    return a->len == b->len;
}

static bool deliver_row(JsonTable *table, const struct flat_row *flat, GError **error)
{
    const struct table_sink *sink = table->sink;
    struct table_row names = {table->number, flat->names->len, (const char **)flat->names->pdata};
    struct table_row cells = {table->number, flat->cells->len, (const char **)flat->cells->pdata};

    if (names.count > TABLE_MAX_COLUMNS || flat->needed > TABLE_MAX_COLUMNS)
        return fail(error, ERROR_TOO_LARGE,
                    "Entry %" G_GINT64_FORMAT " has more than %d keys or items.", table->number,
                    TABLE_MAX_COLUMNS);
    if (!same_names(table->header, flat->names)) {
        g_ptr_array_unref(table->header);
        table->header = g_ptr_array_ref(flat->names);
        if (!sink->header(&names, sink->data, error))
            return false;
    }
    return sink->row(&cells, sink->data, error);
}

static bool deliver_entry(JsonTable *table, json_object *entry, GError **error)
{
    json_object *wrapped = json_get(entry, "order") ?: json_get(entry, "product");
    if (json_object_is_type(wrapped, json_type_object) && json_object_object_length(entry) == 1)
        entry = wrapped;

    g_autoptr(json_object) plain = platform_order(entry);
    table->number++;
    if (plain && !json_object_object_length(plain))
        return true;

    for (struct flat_row row = {.needed = 1}; row.index < row.needed; row.index++) {
        g_autoptr(GPtrArray) names = row.names = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) cells = row.cells = g_ptr_array_new_with_free_func(g_free);

        flatten(&row, NULL, plain ?: entry);
        if (!deliver_row(table, &row, error))
            return false;
    }
    return true;
}

static bool end_entry(JsonTable *table, GError **error)
{
    g_autoptr(json_object) entry = json_parse(table->entry->str, table->entry->len, error);

    g_string_truncate(table->entry, 0);
    if (!entry) {
        g_prefix_error(error, "Entry %" G_GINT64_FORMAT ": ", table->number + 1);
        return false;
    }
    if (g_str_has_suffix(table->outer->str, "0,"))
        g_string_truncate(table->outer, table->outer->len - 1);
    else
        g_string_append(table->outer, " 0");
    return deliver_entry(table, entry, error);
}

static bool end_outer(JsonTable *table, GError **error)
{
    g_autoptr(json_object) value = json_parse(table->outer->str, table->outer->len, error);
    bool had_list = table->has_list;

    g_string_truncate(table->outer, 0);
    table->has_list = false;
    if (!value) {
        g_prefix_error(error, "After %" G_GINT64_FORMAT " entries: ", table->number);
        return false;
    }
    return had_list || deliver_entry(table, value, error);
}

/* Whether a bracket at this point opens the list of entries. */
static bool list_is_next(const JsonTable *table)
{
    for (const char *const *key = list_keys; table->depth == 1 && *key; key++) {
        g_autofree char *member = g_strdup_printf("\"%s\":", *key);
        size_t length = strlen(member);
        if (table->outer->len >= length &&
            !g_ascii_strcasecmp(table->outer->str + table->outer->len - length, member))
            return true;
    }
    return table->depth == 0;
}

/* Takes a character that is not inside a string. */
static bool take_syntax(JsonTable *table, char letter, GError **error)
{
    bool in_entry = table->entry->len > 0;

    if (!in_entry && g_ascii_isspace(letter))
        return true;
    if (!in_entry &&
        (table->list_depth ? !strchr("{,]", letter) : !table->depth && !strchr("{[", letter)))
        return fail(error, ERROR_UNREADABLE, "Entry %" G_GINT64_FORMAT " is not a JSON object.",
                    table->number + 1);
    if (!in_entry && letter == '[' && list_is_next(table)) {
        table->list_depth = table->depth + 1;
        table->has_list = true;
    }
    in_entry |= table->list_depth && letter == '{';
    g_string_append_c(in_entry ? table->entry : table->outer, letter);
    table->in_string = letter == '"';
    table->depth += letter == '{' || letter == '[';
    if (letter != '}' && letter != ']')
        return true;

    table->depth--;
    if (in_entry)
        return table->depth > table->list_depth || end_entry(table, error);
    table->list_depth = 0;
    return table->depth > 0 || end_outer(table, error);
}

bool json_table_feed(JsonTable *table, const char *text, size_t length, GError **error)
{
    for (const char *at = text; at < text + length; at++) {
        if (table->in_string) {
            g_string_append_c(table->entry->len ? table->entry : table->outer, *at);
            table->in_string = table->escaped || *at != '"';
            table->escaped = !table->escaped && *at == '\\';
        } else if (!take_syntax(table, *at, error)) {
            return false;
        }
    }
    if (table->entry->len + table->outer->len > TABLE_MAX_ROW_MIB << 20)
        return fail(error, ERROR_TOO_LARGE, "Entry %" G_GINT64_FORMAT " is over %d MiB.",
                    table->number + 1, TABLE_MAX_ROW_MIB);
    return true;
}

bool json_table_end(JsonTable *table, GError **error)
{
    if (table->depth)
        return fail(error, ERROR_UNREADABLE,
                    "The JSON stops in entry %" G_GINT64_FORMAT ": the file seems cut off.",
                    table->number + 1);
    return true;
}

JsonTable *json_table_new(const struct table_sink *sink)
{
    JsonTable *table = g_new0(JsonTable, 1);

    table->sink = sink;
    table->outer = g_string_new(NULL);
    table->entry = g_string_new(NULL);
    table->header = g_ptr_array_new();
    return table;
}

void json_table_free(JsonTable *table)
{
    g_string_free(table->outer, true);
    g_string_free(table->entry, true);
    g_ptr_array_unref(table->header);
    g_free(table);
}
