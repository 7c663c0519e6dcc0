#include "intake/import/columns.h"

#include <string.h>

#include "text/wordlist.h"

#define LIST "fields"

static void append_telling_remark(GString *key, const char *name)
{
    const char *bracket = strpbrk(name, "([");
    g_autofree char *lower = g_ascii_strdown(bracket ? bracket + 1 : "", -1);
    g_auto(GStrv) words = g_strsplit_set(lower, " ,.)]", -1); /* "ex-shipping" stays whole */

    for (char **word = words; *word; word++) {
        if (wordlist_has(LIST, "telling remark", *word)) {
            g_string_append(key, *word);
            return;
        }
    }
}

/* Takes the key, and gives the English one if data/words/columns.txt has it. */
static char *translate(GString *key)
{
    g_autofree char *foreign = g_string_free(key, false);
    g_autofree char *pattern = g_strdelimit(g_strdup(foreign), G_CSET_DIGITS, 'N');
    const char *english = wordlist_group_of("columns", pattern);

    if (!english)
        return g_steal_pointer(&foreign);
    return g_strdelimit(g_strdup(english), "N", foreign[strcspn(foreign, G_CSET_DIGITS)]);
}

char *column_key(const char *name)
{
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    GString *key = g_string_new(NULL);
    bool in_remark = false;

    append_telling_remark(key, plain ?: "");
    for (const char *at = plain; at && *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (strchr("([])", *at))
            in_remark = *at == '(' || *at == '[';
        else if (!in_remark && g_unichar_isalnum(letter))
            g_string_append_unichar(key, g_unichar_tolower(letter));
    }
    return translate(key);
}

struct header {
    const struct import_kind *kind;
    struct layout *layout;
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
    return (field >= 0 && header->layout->column_of[field] >= 0) ||
           g_ptr_array_find_with_equal_func(header->keys, name, g_str_equal, NULL);
}

static int find_field(const struct header *header, const struct import_field *field)
{
    g_autofree char *own = column_key(field->name);
    g_autofree char *group = g_strjoin(" ", header->kind->name, field->name, NULL);
    int column = find_free(header, own);

    for (const char *const *name = wordlist_phrases(LIST, group); *name && column < 0; name++) {
        g_auto(GStrv) alias = g_strsplit(*name, "+", 2);
        if (!alias[1] || has_companion(header, alias[1]))
            column = find_free(header, alias[0]);
    }
    return column;
}

static void assign(struct header *header, int field, int column)
{
    struct layout *layout = header->layout;

    header->taken[column] = true;
    if (layout->column_of[field] >= 0 && header->kind->fields[field].role & FIELD_ADDS_UP &&
        layout->addend_count < MAX_ADDENDS)
        layout->addends[layout->addend_count++] = column;
    else
        layout->column_of[field] = column;
}

static void apply_chosen(struct header *header, json_object *chosen)
{
    json_object_object_foreach (chosen, name, value) {
        int column = find_chosen(header, name);
        int field = value ? import_field_index(header->kind, json_object_get_string(value)) : -1;
        if (column >= 0)
            header->taken[column] = true;
        if (column >= 0 && field >= 0)
            assign(header, field, column);
    }
}

/* Of columns that differ only in their remarks, one with none wins. Otherwise they are rivals. */
static void assign_found(struct header *header, int field, int column)
{
    enum cell_type type = header->kind->fields[field].type;
    int rival = -1;

    for (guint i = column + 1; i < header->keys->len; i++) {
        if (header->taken[i] || !g_str_equal(header->keys->pdata[i], header->keys->pdata[column]) ||
            !strpbrk(header->names[column], "(["))
            continue;
        if (strpbrk(header->names[i], "([")) {
            rival = i;
        } else {
            column = i;
            rival = -1;
        }
    }
    assign(header, field, column);
    if (type == CELL_NUMBER || type == CELL_AMOUNT)
        header->layout->rival_of[field] = rival;
}

/* One form of Shopify's inventory export ends with "COO", and then a column for each location. */
static void assign_locations(struct header *header)
{
    int stock = import_field_index(header->kind, "stock"), origin = find_free(header, "coo");

    if (stock < 0 || origin < 0 || !has_companion(header, "handle") ||
        has_companion(header, "stock") || has_companion(header, "location") ||
        has_companion(header, "available") || has_companion(header, "onhand"))
        return;
    for (guint i = origin + 1; i < header->keys->len; i++) {
        if (!header->taken[i])
            assign(header, stock, i);
    }
}

int columns_match(const struct import_kind *kind, json_object *chosen, const char *const *names,
                  int count, struct layout *layout)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree bool *taken = g_new0(bool, count + 1);
    struct header header = {kind, layout, names, keys, taken};
    int matched = 0;

    for (int i = 0; i < count; i++)
        g_ptr_array_add(keys, column_key(names[i]));
    for (int i = 0; i < IMPORT_MAX_FIELDS; i++)
        layout->column_of[i] = layout->rival_of[i] = -1;
    layout->addend_count = 0;
    if (chosen)
        apply_chosen(&header, chosen);
    assign_locations(&header);

    for (int i = 0; kind->fields[i].name; i++) {
        int column = layout->column_of[i] < 0 ? find_field(&header, &kind->fields[i]) : -1;
        if (column >= 0)
            assign_found(&header, i, column);
        matched += layout->column_of[i] >= 0;
    }
    return matched;
}

/* Whether a column of this name, all alone, would be read as one of the fields with this role. */
static bool is_known(const struct import_kind *kind, enum field_role role, const char *name)
{
    const struct import_field *fields = kind->fields;
    struct layout layout;

    columns_match(kind, NULL, &name, 1, &layout);
    for (int i = 0; fields[i].name; i++) {
        if (layout.column_of[i] >= 0 && (fields[i].role & role) == role)
            return true;
    }
    return false;
}

static bool is_foreign(const struct import_kind *kind, const char *name)
{
    g_autofree char *key = column_key(name), *group = g_strconcat("not ", kind->name, NULL);

    return wordlist_has(LIST, group, key) ||
           (kind->mistaken_for && is_known(kind->mistaken_for, FIELD_BETRAYS, name) &&
            !is_known(kind, 0, name));
}

static bool check_rivals(const struct import_kind *kind, json_object *found, GError **error)
{
    JSON_FOREACH (column, found) {
        const char *rival = json_get_text(column, "rival");
        if (!rival || !json_get(column, "example"))
            continue;
        return fail(error, ERROR_UNREADABLE,
                    "Both “%s” and “%s” could be the column to read. Say which it is%s.", rival,
                    json_get_text(column, "name"),
                    import_field_index(kind, "stock") >= 0
                        ? "; columns that are all read as the stock are added up"
                        : "");
    }
    return true;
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

    if (!check_rivals(kind, found, error))
        return false;
    /* A user who has mapped a column knows what kind of file it is. */
    if (chosen && json_object_object_length(chosen))
        return check_chosen(kind, chosen, found, error);

    JSON_FOREACH (column, found) {
        if (is_foreign(kind, json_get_text(column, "name")))
            return fail(error, ERROR_UNREADABLE,
                        "This does not look like a file of %s: it has a column “%s”.", kind->name,
                        json_get_text(column, "name"));
        read += json_get(column, "field") != NULL;
    }
    /* An export in a language that we lack has an ID, but would load without prices or drafts. */
    if (kind->mistaken_for && read * 2 < json_length(found) && !is_read(found, "price") &&
        !is_read(found, "stock") && !g_strcmp0(json_get_text(json_at(found, 0), "name"), "ID"))
        return fail(
            error, ERROR_UNREADABLE,
            "Only %zu of the %zu columns have a known name, and none is a price or a count.", read,
            json_length(found));
    if (read == 1 && json_length(found) > 1)
        return fail(error, ERROR_UNREADABLE, "Only one of the %zu columns has a known name.",
                    json_length(found));
    return true;
}
