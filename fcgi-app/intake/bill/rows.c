#include "intake/bill/rows.h"

#include <math.h>

#include "base/text.h"
#include "intake/bill/bill.h"
#include "intake/bill/row.h"

#define MAX_DESCRIPTION_CHARS 200

static char *describe(const struct row *row, const Cell *end)
{
    GString *text = g_string_new(NULL);
    const Cell *cell = cell_at(row->line, 0);

    if (row->name) {
        cell = row->name;
        end = row->name_end;
    } else if (row->lead && (row->lead == row->quantity || row->lead->value < 1000)) {
        cell = row->lead + 1 + is_listed(row->lead[1].text, "|x|pcs|stk|-|");
    }
    while (end > cell &&
           is_listed(end[-1].text, "|-|qty|quantity|at|") + g_str_equal(end[-1].text, "x"))
        end--;
    /* With nothing before the figures, the description comes after them. */
    if (cell >= end && row->agrees && !row->name) {
        cell = row->amount + 1;
        end = cell_at(row->line, 0) + row->line->cells->len;
    }
    for (; cell < end; cell++)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", cell->text);
    return g_string_free(text, FALSE);
}

static const Cell *end_of_description(const struct row *row)
{
    const Cell *used[] = {row->quantity, row->rate, row->amount};
    const Cell *end = cell_at(row->line, 0) + row->line->cells->len;

    for (size_t i = 0; i < G_N_ELEMENTS(used); i++)
        if (used[i] && used[i] != row->lead)
            end = MIN(end, used[i]);
    return end;
}

/* Three letters in a row, outside a code such as "BEN02". */
static bool has_words(const char *text)
{
    return text_matches(text, "(?<!\\S)[^\\d\\s]*\\pL{3}[^\\d\\s]*(?!\\S)|\\pL{5}|\\p{Han}");
}

static void set_figure(json_object *object, const char *key, const Cell *cell)
{
    if (cell && cell->is_figure && cell->value >= 0 && cell->value < 1e9)
        json_set_double(object, key, cell->value);
    else
        json_set(object, key, NULL);
}

static void set_short(json_object *object, const char *key, const char *text)
{
    g_autofree char *cut = text_shorten(text, MAX_DESCRIPTION_CHARS);

    json_set_text(object, key, cut);
}

static json_object *row_json(const struct row *row)
{
    g_autofree char *description = describe(row, end_of_description(row));
    json_object *object = json_object_new_object();

    set_short(object, "description", description);
    set_short(object, "raw", row->line->text);
    set_figure(object, "quantity", row->quantity);
    set_figure(object, "unit_cost", row->rate);
    set_figure(object, "amount", row->amount);
    if (row->amount && row->amount->is_figure && is_positive(row->quantity) &&
        (row->is_net || !row->rate))
        json_set_double(object, "unit_cost",
                        round(row->amount->value / row->quantity->value * 1e4) / 1e4);
    if (!row->amount && is_positive(row->quantity) && is_positive(row->rate))
        json_set_double(object, "amount",
                        round(row->quantity->value * row->rate->value * 100) / 100);
    return object;
}

/* The 12 of "TabPro 12 x2 960.00" may end the name instead. Only the catalogue can tell. */
static json_object *read_otherwise(const struct row *row)
{
    if (row->agrees || row->name || !row->quantity || row->quantity == row->lead ||
        row->quantity->opens_column)
        return NULL;

    bool rate_counts = row->rate && row->rate->after_times && !row->rate->has_cents &&
                       (!row->amount || row->amount->has_cents);

    return row_json(&(struct row){
        .line = row->line,
        .lead = row->lead,
        .quantity = rate_counts ? row->rate : NULL,
        .rate = rate_counts ? NULL : row->rate,
        .amount = row->amount,
    });
}

static bool is_spare(const GArray *lines, size_t i)
{
    return i < lines->len && !line_at(lines, i)->is_row && line_at(lines, i)->label == LABEL_NONE &&
           has_words(line_at(lines, i)->text);
}

/* Tills print the name on a line of its own. The first such row shows on which side. */
static void borrow_descriptions(GArray *lines, json_object *rows, const GArray *places)
{
    int side = 0;

    JSON_FOREACH (row, rows) {
        size_t at = g_array_index(places, size_t, row_index);

        if (has_words(json_get_text(row, "description")))
            continue;
        if (side == 0)
            side = is_spare(lines, at - 1) || is_spare(lines, at - 2) ? -1 : 1;

        size_t from = is_spare(lines, at + side) ? at + side : at + 2 * side;

        if (!is_spare(lines, from) || (at + side < lines->len && line_at(lines, at + side)->is_row))
            continue;

        g_autofree char *raw =
            g_strjoin(" ", line_at(lines, from)->text, line_at(lines, at)->text, NULL);

        set_short(row, "description", line_at(lines, from)->text);
        set_short(row, "raw", raw);
        json_object_object_del(row, "otherwise");
        line_at(lines, from)->is_row = true;
    }
}

static size_t find_header(const GArray *lines)
{
    for (size_t i = 0; i < lines->len; i++)
        if (line_at(lines, i)->label == LABEL_COLUMNS)
            return i;
        else if (line_at(lines, i)->label == LABEL_TAX_TABLE)
            break;
    return lines->len;
}

static bool ends_the_goods(const Line *line)
{
    return line->label == LABEL_TOTAL || line->label == LABEL_SUBTOTAL ||
           line->label == LABEL_TAX_TABLE;
}

json_object *rows_read(GArray *lines)
{
    size_t header = find_header(lines);
    struct layout layout = {0};
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(size_t));
    json_object *rows = json_object_new_array();
    bool is_closed = false;

    for (size_t i = 0; i < lines->len && places->len <= MAX_BILL_ROWS; i++) {
        Line *line = line_at(lines, i);
        struct row row = {.line = line};

        /* A later page repeats the header, and so reopens the table. */
        if (line->label == LABEL_COLUMNS && label_find_column(line, COLUMN_QUANTITY) >= 0)
            is_closed = false;
        if (i == header)
            layout = layout_read(line);
        if (is_closed || !row_read(&row, &layout) ||
            (header < lines->len && i < header && !row.agrees)) {
            is_closed |= places->len > 0 && ends_the_goods(line);
            continue;
        }
        if (row.amount && row.amount->value < 0) {
            line->label = LABEL_DISCOUNT;
            continue;
        }
        line->is_row = true;
        line->label = LABEL_NONE;

        json_object *object = row_json(&row);

        json_set(object, "otherwise", read_otherwise(&row));
        json_object_array_add(rows, object);
        g_array_append_val(places, i);
    }
    borrow_descriptions(lines, rows, places);
    return rows;
}
