#include "intake/import/reader.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "intake/import/cell.h"
#include "intake/import/decoration.h"
#include "intake/import/findings.h"
#include "intake/import/sheet.h"
#include "intake/import/text_file.h"
#include "intake/import/workbook.h"
#include "text/money.h"

#define SURVEY_SHARE 0.3

struct import_reader {
    const struct import_kind *kind;
    const struct import_options *options;
    const struct import_sink *sink;
    struct text_file file;
    FILE *sheet; /* a workbook's, as CSV */
    Notations *notations;
    struct cell cells[IMPORT_MAX_FIELDS];

    /* The header in force, and which of its columns holds each field. */
    GPtrArray *names;
    struct layout layout;
    GHashTable *layouts; /* one for each header seen, since JSON keeps changing it */

    bool escapes_lines;
    bool is_surveying;
    enum notation chosen;                   /* by the options */
    enum notation shown[IMPORT_MAX_FIELDS]; /* by each field's values */
    enum notation shown_anywhere;

    struct findings findings;
    gint64 rows;
};

static const char *unit(const ImportReader *reader)
{
    return reader->file.is_json ? "Entry" : "Row";
}

static bool has_field(const ImportReader *reader, const char *name)
{
    int field = import_field_index(reader->kind, name);
    return field >= 0 && reader->layout.column_of[field] >= 0;
}

static int recognise(const struct table_row *row, void *data)
{
    const ImportReader *reader = data;
    struct layout layout;

    return columns_match(reader->kind, reader->options->columns, row->cells, row->count, &layout);
}

static bool take_header(const struct table_row *header, void *data, GError **error G_GNUC_UNUSED)
{
    ImportReader *reader = data;
    g_autoptr(GString) key = g_string_new(NULL);

    g_ptr_array_set_size(reader->names, 0);
    for (int i = 0; i < header->count; i++) {
        g_ptr_array_add(reader->names, g_strdup(header->cells[i]));
        g_string_append_c(g_string_append(key, header->cells[i]), '\1');
    }

    const struct layout *known = g_hash_table_lookup(reader->layouts, key->str);
    if (known) {
        reader->layout = *known;
        return true;
    }
    columns_match(reader->kind, reader->options->columns, header->cells, header->count,
                  &reader->layout);
    findings_list_columns(&reader->findings, reader->kind, &reader->layout, header);
    reader->escapes_lines = !reader->file.is_json && has_field(reader, "type") &&
                            (has_field(reader, "platform_id") || has_field(reader, "summary")) &&
                            !has_field(reader, "handle");
    if (g_hash_table_size(reader->layouts) < 256)
        g_hash_table_insert(reader->layouts, g_strdup(key->str),
                            g_memdup2(&reader->layout, sizeof reader->layout));
    return true;
}

/* The options come first, then the column's own values, then those of the other columns. */
static enum notation settled(const ImportReader *reader, int field, enum notation both)
{
    enum notation usual = reader->file.is_json ? DECIMAL_POINT : 0;
    return (reader->chosen & both)           ?: (reader->shown[field] & both)
           ?: (reader->shown_anywhere & both) ?: (usual & both);
}

static bool read_cell(ImportReader *reader, int field, const char *text, GError **error)
{
    const struct cell_rules rules = {
        reader->notations,
        settled(reader, field, EITHER_DECIMAL) | settled(reader, field, EITHER_ORDER),
        reader->options->statuses,
        .is_csv = !reader->file.is_json,
        .escapes_lines = reader->escapes_lines,
    };
    return cell_read(reader->kind->fields[field].type, text, &rules, &reader->cells[field], error);
}

static bool survey_row(const struct table_row *row, void *data, GError **error G_GNUC_UNUSED)
{
    ImportReader *reader = data;

    if (row->number < 100)
        findings_take_examples(&reader->findings, reader->names, row);
    for (int i = 0; reader->kind->fields[i].name; i++) {
        enum cell_type type = reader->kind->fields[i].type;
        const char *text = layout_cell(&reader->layout, row, i);
        bool is_iso_date = type == CELL_TIME && strspn(text, "0123456789") == 4;

        if (!*text || is_iso_date ||
            (type != CELL_NUMBER && type != CELL_AMOUNT && type != CELL_TIME))
            continue;
        read_cell(reader, i, text, NULL);

        enum notation shown = reader->cells[i].shown;
        if (shown != EITHER_DECIMAL && shown != EITHER_ORDER) {
            reader->shown[i] |= shown;
            reader->shown_anywhere |= shown;
        }
    }
    return true;
}

static bool blame_cell(ImportReader *reader, const struct table_row *row, int field, int column,
                       GError **error)
{
    g_autofree char *quoted = text_shorten(row->cells[column], QUOTED_CHARS);

    if (reader->cells[field].needs) {
        json_set_text(reader->findings.json, "needs", reader->cells[field].needs);
        json_set_text(reader->findings.json, "value", reader->cells[field].value->str);
    }
    g_prefix_error(error, "%s %" G_GINT64_FORMAT ", column “%s”: “%s” ", unit(reader), row->number,
                   (char *)reader->names->pdata[column], quoted);
    return false;
}

static bool blame_identity(ImportReader *reader, const struct table_row *row, GError **error)
{
    for (int i = 0; reader->kind->fields[i].name; i++) {
        if (reader->kind->fields[i].role & FIELD_IDENTIFIES && reader->layout.column_of[i] >= 0)
            return fail(error, ERROR_UNREADABLE,
                        "%s %" G_GINT64_FORMAT ", column “%s”: %s is missing.", unit(reader),
                        row->number, (char *)reader->names->pdata[reader->layout.column_of[i]],
                        reader->kind->identity);
    }
    json_set_text(reader->findings.json, "needs", "map");
    return fail(error, ERROR_UNREADABLE, "%s %" G_GINT64_FORMAT ": no column is known to hold %s.",
                unit(reader), row->number, reader->kind->identity);
}

/* A total of "€12", or one under "Total (EUR)", names its currency, where no column does. */
static void infer_currency(const ImportReader *reader, const struct table_row *row,
                           const char **values)
{
    int total = import_field_index(reader->kind, "total");
    int currency = import_field_index(reader->kind, "currency");

    if (total >= 0 && currency >= 0 && values[total] && !values[currency])
        values[currency] =
            money_find_code(layout_cell(&reader->layout, row, total))
                ?: money_find_code(reader->names->pdata[reader->layout.column_of[total]]);
}

static void infer_stock_pool(const ImportReader *reader, const struct table_row *row,
                             const char **values)
{
    int stock = import_field_index(reader->kind, "stock");

    if (stock >= 0 && g_str_equal(layout_cell(&reader->layout, row, stock), SHARED_STOCK))
        values[import_field_index(reader->kind, "stock_pool")] = SHARED_STOCK;
}

/* Leaves the field's value in its cell. */
static bool read_field(ImportReader *reader, const struct table_row *row, int field, GError **error)
{
    const struct layout *layout = &reader->layout;
    int addends = reader->kind->fields[field].role & FIELD_ADDS_UP ? layout->addend_count : 0;
    GString *value = g_string_truncate(reader->cells[field].value, 0);
    double sum = NAN;

    for (int i = 0; i <= addends; i++) {
        int column = i ? layout->addends[i - 1] : layout->column_of[field];
        if (column < 0 || column >= row->count || !*row->cells[column])
            continue;
        if (!read_cell(reader, field, row->cells[column], error))
            return blame_cell(reader, row, field, column, error);
        if (reader->cells[field].is_remark) {
            g_autofree char *quoted = text_shorten(row->cells[column], QUOTED_CHARS);
            findings_note(&reader->findings,
                          "%s %" G_GINT64_FORMAT
                          ": “%s” is not a tracking number, and is left out.",
                          unit(reader), row->number, quoted);
        }
        if (addends && value->len)
            sum = (isnan(sum) ? 0 : sum) + g_ascii_strtod(value->str, NULL);
    }
    if (!isnan(sum))
        g_string_printf(value, "%.15g", sum);
    return true;
}

static bool convert_row(const struct table_row *row, void *data, GError **error)
{
    ImportReader *reader = data;
    const char *values[IMPORT_MAX_FIELDS] = {0};
    enum field_role roles = 0;
    int count = 0;
    enum decoration decoration =
        reader->file.is_json
            ? DECORATION_NONE
            : decoration_of(reader->kind, &reader->layout, reader->names, row, reader->rows == 0);

    if (decoration == DECORATION_SUM)
        findings_note(&reader->findings, "Row %" G_GINT64_FORMAT " is a sum, and is left out.",
                      row->number);
    if (decoration != DECORATION_NONE)
        return true;
    for (int i = 0; reader->kind->fields[i].name; i++) {
        if (!read_field(reader, row, i, error))
            return false;
        if (reader->cells[i].value->len) {
            values[i] = reader->cells[i].value->str;
            roles |= reader->kind->fields[i].role;
            count++;
        }
    }
    if (!(roles & FIELD_IDENTIFIES) && !(roles & FIELD_HEADS && count == 1))
        return blame_identity(reader, row, error);
    infer_currency(reader, row, values);
    infer_stock_pool(reader, row, values);
    reader->rows++;
    return reader->sink->row(row->number, values, reader->sink->data, error);
}

static void pass_on_progress(double share, void *data)
{
    const ImportReader *reader = data;

    if (reader->sink->progress)
        reader->sink->progress(reader->is_surveying ? share * SURVEY_SHARE
                                                    : SURVEY_SHARE + share * (1 - SURVEY_SHARE),
                               reader->sink->data);
}

static bool check_columns(ImportReader *reader, GError **error)
{
    if (columns_check(reader->kind, reader->options->columns,
                      json_get(reader->findings.json, "columns"), error))
        return true;
    json_set_text(reader->findings.json, "needs", "map");
    return false;
}

bool import_read(ImportReader *reader, int fd, const struct import_sink *sink, GError **error)
{
    const struct table_sink survey = {recognise, take_header, survey_row, reader};
    const struct table_sink convert = {recognise, take_header, convert_row, reader};

    reader->sink = sink;
    reader->file = (struct text_file){fd, reader->options->encoding, pass_on_progress};
    if (workbook_is_one(fd)) {
        reader->sheet = sheet_extract(fd, reader->kind, reader->options->sheet,
                                      reader->options->columns, reader->findings.json, error);
        if (!reader->sheet)
            return false;
        reader->file = (struct text_file){fileno(reader->sheet), NULL, pass_on_progress};
    }
    reader->is_surveying = true;
    if (!text_file_read(&reader->file, &survey, error)) {
        if (reader->file.is_misencoded)
            json_set_text(reader->findings.json, "needs", "encoding");
        return false;
    }
    reader->is_surveying = false;
    return check_columns(reader, error) && text_file_read(&reader->file, &convert, error);
}

json_object *import_findings(const ImportReader *reader)
{
    json_set_text(reader->findings.json, "unit", unit(reader));
    json_set_int(reader->findings.json, "rows", reader->rows);
    return json_object_get(reader->findings.json);
}

static bool choose(const char *option, const char *value, const char *const words[2],
                   enum notation first, enum notation *chosen, GError **error)
{
    if (value && !g_str_equal(value, words[0]) && !g_str_equal(value, words[1]))
        return fail(error, ERROR_INVALID, "The option “%s” takes %s or %s.", option, words[0],
                    words[1]);
    if (value)
        *chosen |= g_str_equal(value, words[0]) ? first : first << 1;
    return true;
}

ImportReader *import_reader_new(const struct import_kind *kind,
                                const struct import_options *options, GError **error)
{
    static const char *const orders[] = {"dmy", "mdy"}, *const marks[] = {"point", "comma"};
    enum notation chosen = 0;

    if (!choose("dates", options->dates, orders, DAY_FIRST, &chosen, error) ||
        !choose("decimal", options->decimal, marks, DECIMAL_POINT, &chosen, error))
        return NULL;

    ImportReader *reader = g_new0(ImportReader, 1);
    reader->kind = kind;
    reader->options = options;
    reader->chosen = chosen;
    reader->notations = notations_new();
    reader->names = g_ptr_array_new_with_free_func(g_free);
    reader->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reader->findings = findings_new();
    for (int i = 0; i < IMPORT_MAX_FIELDS; i++) {
        reader->layout.column_of[i] = -1;
        reader->cells[i].value = g_string_new(NULL);
    }
    return reader;
}

void import_reader_free(ImportReader *reader)
{
    for (int i = 0; i < IMPORT_MAX_FIELDS; i++)
        g_string_free(reader->cells[i].value, true);
    notations_free(reader->notations);
    if (reader->sheet)
        fclose(reader->sheet);
    g_ptr_array_unref(reader->names);
    g_hash_table_unref(reader->layouts);
    findings_clear(&reader->findings);
    g_free(reader);
}
