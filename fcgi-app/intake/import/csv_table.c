/* CSV as spreadsheets save it: any of four separators, and maybe a title above the header. */
#include <csv.h>
#include <string.h>

#include "intake/import/table.h"

#define SEPARATORS ",;\t|"
#define HEADER_WITHIN_ROWS 30

struct csv_table {
    struct csv_parser parser;
    const struct table_sink *sink;
    gint64 header_number;
    int width;

    GString *text; /* the row's cells so far, each with its NUL */
    int count;
    gint64 number;
    bool after_cr;
    GError *error;
};

/* A tab is never padding, since it may be the separator. */
static int is_padding(unsigned char letter)
{
    return letter == ' ';
}

static void add_cell(void *cell, size_t length, void *data)
{
    CsvTable *table = data;

    if (length)
        g_string_append_len(table->text, cell, length);
    g_string_append_c(table->text, '\0');
    table->count++;
}

/* Exports put an apostrophe before what a spreadsheet would run, or would take for a number. */
static const char *unguarded(const char *cell)
{
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@'0123456789", cell[1]));
}

static bool deliver(CsvTable *table, bool is_unterminated, GError **error)
{
    const char *cells[TABLE_MAX_COLUMNS];
    struct table_row row = {table->number, table->count, cells};
    const char *cell = table->text->str;
    int filled = 0;

    if (row.count > TABLE_MAX_COLUMNS)
        return fail(error, ERROR_TOO_LARGE, "Row %" G_GINT64_FORMAT " has more than %d columns.",
                    row.number, TABLE_MAX_COLUMNS);
    for (int i = 0; i < row.count; cell += strlen(cell) + 1, i++) {
        cells[i] = unguarded(cell);
        filled = *cell ? i + 1 : filled;
    }

    if (!filled || row.number < table->header_number)
        return true;
    if (row.number == table->header_number) {
        table->width = row.count;
        return table->sink->header(&row, table->sink->data, error);
    }
    if (table->width && filled > table->width)
        return fail(error, ERROR_UNREADABLE,
                    "Row %" G_GINT64_FORMAT " has %d cells, but the header has %d. A value that "
                    "holds the separator must be in quotes.",
                    row.number, filled, table->width);
    if (is_unterminated && row.count < table->width)
        return fail(error, ERROR_UNREADABLE,
                    "Row %" G_GINT64_FORMAT " ends after %d of %d cells: the file seems cut off.",
                    row.number, row.count, table->width);
    return table->sink->row(&row, table->sink->data, error);
}

/* libcsv reports CR and LF apart, and the end of the text as -1. */
static void end_row(int terminator, void *data)
{
    CsvTable *table = data;
    bool completes_crlf = table->after_cr && terminator == '\n' && !table->count;

    table->after_cr = terminator == '\r';
    if (completes_crlf || table->error)
        return;
    table->number++;
    deliver(table, terminator < 0, &table->error);
    table->count = 0;
    g_string_truncate(table->text, 0);
}

static CsvTable *open_table(char separator, gint64 header_number, const struct table_sink *sink)
{
    CsvTable *table = g_new0(CsvTable, 1);

    csv_init(&table->parser, CSV_REPALL_NL);
    csv_set_delim(&table->parser, separator);
    csv_set_space_func(&table->parser, is_padding);
    csv_set_blk_size(&table->parser, 65536);
    table->sink = sink;
    table->header_number = header_number;
    table->text = g_string_new(NULL);
    return table;
}

/* The search for the header: the row with the most known names, and then the most cells. */
struct audition {
    const struct table_sink *sink;
    char separator, best_separator;
    gint64 best_number;
    int best_score;
};

static bool audition_row(const struct table_row *row, void *data, GError **error G_GNUC_UNUSED)
{
    struct audition *audition = data;

    if (row->number > HEADER_WITHIN_ROWS)
        return true;

    int known = audition->sink->recognise(row, audition->sink->data);
    int score = known * TABLE_MAX_COLUMNS;
    for (int i = 0; i < row->count; i++)
        score += *row->cells[i] != '\0';
    if (score > audition->best_score) {
        audition->best_score = score;
        audition->best_number = row->number;
        audition->best_separator = audition->separator;
    }
    return true;
}

CsvTable *csv_table_new(const char *head, size_t length, const struct table_sink *sink)
{
    struct audition audition = {sink, .best_separator = ',', .best_number = 1};
    const struct table_sink judge = {.row = audition_row, .data = &audition};

    for (const char *separator = SEPARATORS; *separator; separator++) {
        g_autoptr(CsvTable) trial = open_table(*separator, 0, &judge);
        audition.separator = *separator;
        if (csv_table_feed(trial, head, length, NULL))
            csv_table_end(trial, NULL);
    }
    return open_table(audition.best_separator, audition.best_number, sink);
}

static bool report(CsvTable *table, GError **error)
{
    if (!table->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&table->error));
    return false;
}

bool csv_table_feed(CsvTable *table, const char *text, size_t length, GError **error)
{
    bool parsed = csv_parse(&table->parser, text, length, add_cell, end_row, table) == length;

    if (!report(table, error))
        return false;
    if (!parsed || table->text->len + table->parser.entry_pos > TABLE_MAX_ROW_MIB << 20)
        return fail(error, ERROR_TOO_LARGE,
                    "Row %" G_GINT64_FORMAT " is over %d MiB. Is a quote left open?",
                    table->number + 1, TABLE_MAX_ROW_MIB);
    return true;
}

/* Only the end is read strictly: 27" in the middle of a cell is an inch mark. */
bool csv_table_end(CsvTable *table, GError **error)
{
    csv_set_opts(&table->parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&table->parser, add_cell, end_row, table) != 0)
        return fail(error, ERROR_UNREADABLE,
                    "Row %" G_GINT64_FORMAT ", column %d: a quote is opened and never closed.",
                    table->number + 1, table->count + 1);
    return report(table, error);
}

void csv_table_free(CsvTable *table)
{
    csv_free(&table->parser);
    g_string_free(table->text, true);
    g_clear_error(&table->error);
    g_free(table);
}
