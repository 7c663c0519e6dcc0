#include "intake/import/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "intake/import/columns.h"
#include "intake/import/table.h"
#include "intake/import/workbook.h"

#define HEAD_ROWS 30

struct trial {
    const struct import_kind *kind;
    json_object *chosen;
    bool fits;
};

static int recognise(const struct table_row *row, void *data)
{
    struct trial *trial = data;
    struct layout layout;
    int known = columns_match(trial->kind, trial->chosen, row->cells, row->count, &layout);

    for (int i = 0; trial->kind->fields[i].name; i++)
        trial->fits |=
            known > 1 && trial->kind->fields[i].role & FIELD_IDENTIFIES && layout.column_of[i] >= 0;
    return known;
}

static bool has_columns(Workbook *book, guint sheet, struct trial trial)
{
    char *head = NULL;
    size_t length = 0;
    FILE *csv = open_memstream(&head, &length);

    if (workbook_write_csv(book, sheet, HEAD_ROWS, csv, NULL))
        csv_table_free(
            csv_table_new(head, length, &(struct table_sink){recognise, .data = &trial}));
    fclose(csv);
    free(head);
    return trial.fits;
}

/* -1 if the user must say. */
static int choose(Workbook *book, const struct import_kind *kind, const char *name,
                  json_object *columns)
{
    const char *const *names = workbook_sheets(book);
    const char *wanted = name && *name ? name : NULL;
    int fitting = 0, last = -1;

    if (!wanted && !names[1])
        return 0;
    for (int i = 0; names[i]; i++) {
        if (!g_ascii_strcasecmp(names[i], wanted ?: kind->name))
            return i;
        if (!wanted && has_columns(book, i, (struct trial){kind, columns})) {
            fitting++;
            last = i;
        }
    }
    return fitting == 1 ? last : -1;
}

FILE *sheet_extract(int fd, const struct import_kind *kind, const char *name, json_object *columns,
                    json_object *findings, GError **error)
{
    g_autoptr(Workbook) book = workbook_open(fd, error);
    if (!book)
        return NULL;

    const char *const *names = workbook_sheets(book);
    int sheet = choose(book, kind, name, columns);
    if (names[1]) {
        json_set(findings, "sheets", json_object_new_array());
        for (int i = 0; names[i]; i++)
            json_object_array_add(json_get(findings, "sheets"), json_object_new_string(names[i]));
    }
    if (sheet < 0) {
        g_autofree char *list = g_strjoinv("”, “", (char **)names);
        json_set_text(findings, "needs", "sheet");
        return fail(error, ERROR_UNREADABLE, "Say which sheet to read: “%s”.", list);
    }
    if (names[1]) {
        g_autofree char *note = g_strdup_printf("Only the sheet “%s” is read.", names[sheet]);
        json_object_array_add(json_get(findings, "notes"), json_object_new_string(note));
    }

    FILE *csv = tmpfile();
    if (!csv)
        return fail(error, ERROR_UNAVAILABLE, "There is no room to unpack the workbook.");
    if (workbook_write_csv(book, sheet, G_MAXINT64, csv, error))
        return csv;
    fclose(csv);
    return NULL;
}
