#include "db/csv.h"

#include <csv.h>
#include <string.h>

struct writer {
    db_csv_fn *write;
    void *data;
    GString *line;
    bool has_header;
};

/* An apostrophe is guarded too, so that reading the file again takes off exactly one. */
static bool needs_guard(const char *text)
{
    bool is_negative_number = *text == '-' && text[1] && !text[1 + strspn(text + 1, "0123456789.")];
    return *text && strchr("=+-@\t\r'", *text) && !is_negative_number;
}

static void append_cell(GString *line, const char *text)
{
    g_autofree char *cell = g_strconcat(needs_guard(text) ? "'" : "", text, NULL);

    /* Semicolons and tabs too: some spreadsheets split on them, and would expose a formula. */
    if (!strpbrk(cell, ",;\"\t\r\n")) {
        g_string_append(line, cell);
        return;
    }
    size_t start = line->len, length = csv_write(NULL, 0, cell, strlen(cell));
    g_string_set_size(line, start + length);
    csv_write(line->str + start, length, cell, strlen(cell));
}

static void append_line(GString *line, int count, const char *const *cells)
{
    for (int i = 0; i < count; i++) {
        append_cell(line, cells[i] ?: "");
        g_string_append(line, i + 1 < count ? "," : "\r\n");
    }
}

static void write_row(const struct db_row *row, void *data)
{
    struct writer *writer = data;

    /* Without the mark, Excel does not take the file for UTF-8. */
    g_string_assign(writer->line, writer->has_header ? "" : "\xEF\xBB\xBF");
    if (!writer->has_header)
        append_line(writer->line, row->count, row->names);
    writer->has_header = true;
    append_line(writer->line, row->count, row->values);
    writer->write(writer->line->str, writer->line->len, writer->data);
}

bool db_csv(Db *db, const char *sql, struct db_args args, db_csv_fn *write, void *data,
            GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct writer writer = {write, data, line};

    return db_each(db, sql, args, write_row, &writer, error);
}
