#include "intake/import/findings.h"

#include "base/text.h"

#define MAX_NOTES 5

struct findings findings_new(void)
{
    struct findings findings = {json_object_new_object(), json_object_new_object()};

    json_set(findings.json, "columns", json_object_new_array());
    json_set(findings.json, "notes", json_object_new_array());
    return findings;
}

void findings_clear(struct findings *findings)
{
    json_object_put(findings->json);
    json_object_put(findings->columns);
}

void findings_note(struct findings *findings, const char *format, ...)
{
    json_object *notes = json_get(findings->json, "notes");
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (json_length(notes) < MAX_NOTES)
        json_object_array_add(notes, json_object_new_string(note));
}

static void describe_column(struct findings *findings, const char *name, const char *key,
                            const char *text)
{
    json_object *column = json_get(findings->columns, name);

    if (column)
        json_set_text(column, key, text);
}

void findings_list_columns(struct findings *findings, const struct import_kind *kind,
                           const struct layout *layout, const struct table_row *header)
{
    json_object *list = json_get(findings->json, "columns");

    for (int i = 0; i < header->count; i++) {
        const char *name = header->cells[i];
        if (!*name || json_get(findings->columns, name) || json_length(list) >= TABLE_MAX_COLUMNS)
            continue;

        json_object *column = json_texts("name", name, "field", NULL, NULL);
        json_set(findings->columns, name, column);
        json_object_array_add(list, json_object_get(column));
    }
    for (int i = 0; kind->fields[i].name; i++) {
        json_object *column = json_get(findings->columns, layout_cell(layout, header, i));
        const struct import_field *field = &kind->fields[i];
        if (!column)
            continue;
        json_set_text(column, "field", field->name);
        if (layout->rival_of[i] >= 0)
            describe_column(findings, header->cells[layout->rival_of[i]], "rival",
                            layout_cell(layout, header, i));
        for (int n = 0; field->role & FIELD_ADDS_UP && n < layout->addend_count; n++)
            describe_column(findings, header->cells[layout->addends[n]], "field", field->name);
    }
}

void findings_take_examples(struct findings *findings, const GPtrArray *names,
                            const struct table_row *row)
{
    for (int i = 0; i < MIN(row->count, (int)names->len); i++) {
        json_object *column = json_get(findings->columns, names->pdata[i]);
        if (column && *row->cells[i] && !json_get(column, "example")) {
            g_autofree char *example = text_shorten(row->cells[i], QUOTED_CHARS);
            json_set_text(column, "example", example);
        }
    }
}
