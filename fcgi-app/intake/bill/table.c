#include "intake/bill/table.h"

#include <math.h>
#include <string.h>

#include "intake/bill/choice.h"
#include "intake/bill/names.h"

#define MAX_LOOK_UPS 400 /* of lines that only the catalogue can tell from remarks */

/* How far down the bill the reader has come. */
enum zone {
    ZONE_LETTERHEAD, /* above a header that is still to come */
    ZONE_GOODS,
    ZONE_SUMS,    /* below a total, which may be that of a section */
    ZONE_SETTLED, /* below the payment or the tax table */
};

struct reader {
    GArray *lines;
    const struct bill_shop *shop;
    const struct header *header;
    enum zone zone;
    bool is_priced;
    int look_ups;
};

static void row_clear(void *data)
{
    Row *row = data;

    g_array_unref(row->readings);
    g_free(row->above);
    g_free(row->below);
    g_clear_pointer(&row->catalogue, g_ptr_array_unref);
    json_object_put(row->shortlist);
}

void table_free(Table *table)
{
    g_array_unref(table->rows);
    g_ptr_array_unref(table->headers);
    g_free(table);
}

static bool ends_in_figure(const Line *line)
{
    return line->label == LABEL_NONE && (line_end(line) - 1)->is_figure;
}

/* Text that merely has two spaces between its columns does not line up with the header. */
static bool lines_up(const GArray *lines, size_t at, struct header *header)
{
    const struct column *last = &header->columns[header->count - 1];
    bool is_padded = strstr(line_at(lines, at)->text, "   ");
    int under = 0, astray = 0;

    header->is_aligned = true;
    for (size_t i = at + 1; i < lines->len && line_at(lines, i)->label != LABEL_TOTAL; i++) {
        const Line *line = line_at(lines, i);
        const Cell *figure = line_end(line) - 1;
        const struct column *column = header_column_of(header, line, figure);
        bool is_under =
            column && column->kind != COLUMN_ITEM &&
            (column == last || !figure->has_cents || last->kind != COLUMN_AMOUNT) &&
            (abs(column->right - figure->right) <= 2 || abs(column->left - figure->left) <= 2);

        is_padded |= line->label == LABEL_NONE && strstr(line->text, "   ");
        if (ends_in_figure(line) && (figure->opens_field || figure->has_cents))
            *(is_under ? &under : &astray) += 1;
    }
    return is_padded && strstr(line_at(lines, at)->text, "  ") && under >= 3 * astray;
}

static struct header *read_header(GArray *lines, size_t at)
{
    struct header *header = g_new(struct header, 1);

    header_read(line_at(lines, at), header);
    for (int step = -1; step <= 1; step += 2) {
        Line *line = at + step < lines->len ? line_at(lines, at + step) : NULL;

        if (line && !line_at(lines, MAX(at, at + step))->follows_blank &&
            header_extend(header, line))
            line->label = LABEL_COLUMNS;
    }
    header->is_aligned = lines_up(lines, at, header);
    return header;
}

static bool is_count(const Cell *cell)
{
    return cell->is_figure && !cell->has_cents && !cell->is_percent;
}

static bool has_second_figure(const Line *line)
{
    for (const Cell *cell = cell_at(line, 1); cell < line_end(line); cell++)
        if (cell->is_figure)
            return true;
    return false;
}

/* Whether the first figures of the lines go 1, 2, 3 or 10, 20, 30. */
static bool is_numbered(const GArray *lines, size_t from)
{
    double step = 0, count = 0, others = 0;

    for (size_t i = from; i < lines->len; i++) {
        const Line *line = line_at(lines, i);
        const Cell *first = cell_at(line, 0);

        if (line->label != LABEL_NONE || !has_second_figure(line))
            continue;
        if (is_count(first) && count == 0 && (first->value == 1 || first->value == 10))
            step = first->value;
        if (is_count(first) && step > 0 && first->value == step * (count + 1))
            count++;
        else
            others += is_count(first) && (count > 0 || line_has_money(line));
    }
    return count >= 2 && count > 2 * others;
}

/* "Shipping 1 x 9.00" is a charge all the same, but "SD card 1 x 9.00" is not a payment. */
static bool is_charge(const Line *line, const Reading *r)
{
    return line->label == LABEL_TAX ||
           ((!r->quantity || r->quantity->value == 1) && line->label_leads &&
            line->label >= LABEL_SUBTOTAL && line->label <= LABEL_ROUNDING);
}

static bool has_price(const Reading *r)
{
    return (r->amount && r->amount->has_cents) || (r->rate && r->rate->has_cents);
}

static bool is_product(struct reader *reader, const Line *line)
{
    return reader->look_ups++ < MAX_LOOK_UPS && names_a_product(line->text, reader->shop);
}

static bool is_in_quantity_column(const struct reader *reader, const Line *line, const Reading *r)
{
    const struct column *column =
        r->quantity ? header_column_of(reader->header, line, r->quantity) : NULL;

    return column && column->kind == header_quantity(reader->header) &&
           (r->quantity->opens_field || r->quantity[-1].is_figure);
}

static bool is_row(struct reader *reader, const Line *line, const Reading *r)
{
    bool is_full = r->quantity && (r->rate || r->amount);
    bool is_in_column = is_in_quantity_column(reader, line, r);

    if (r->agrees && r->quantity && r->rate && (r->rate->value != 0 || line->label == LABEL_NONE) &&
        (reader->zone == ZONE_GOODS || has_price(r) || r->fits_header))
        return !is_charge(line, r) && (reader->zone != ZONE_SETTLED || r->quantity->value != 1 ||
                                       r->fits_header || is_product(reader, line));
    if (reader->zone == ZONE_LETTERHEAD || reader->zone == ZONE_SETTLED)
        return false;
    if (line->label != LABEL_NONE)
        return reader->zone == ZONE_GOODS && is_product(reader, line);
    if (reader->zone == ZONE_SUMS)
        return (is_full && has_price(r) && (r->fits_header || (r->rate && r->amount))) ||
               is_product(reader, line);
    if (has_price(r) || (is_in_column && cell_at(line, 0) != line_end(line) - 1) ||
        (is_full && (r->fits_header || r->is_marked || line->bars > 0) && !reader->is_priced))
        return true;
    if (reader->is_priced && reader->header->is_aligned)
        return false;
    if (reader->is_priced)
        return (is_full && r->fits_header) ||
               (r->quantity &&
                ((is_full && !reader->header->count) || r->is_marked ||
                 (r->quantity->opens_field && r->quantity > cell_at(line, 0))) &&
                is_product(reader, line));
    return r->is_marked ||
           (r->quantity && (line->bars > 0 || (r->fits_header && !reader->header->is_aligned))) ||
           is_product(reader, line);
}

/* A total is known in any language by being the sum of the rows above it. */
static bool sums_up(const GArray *rows, const Row *row)
{
    const Reading *r = reading_at(row->readings, 0);
    const Cell *figure = r->amount ?: r->rate;
    double sum = 0;

    for (size_t i = 0; i < rows->len; i++)
        sum += reading_sum(reading_at(row_at(rows, i)->readings, 0));
    return !r->quantity && figure && sum > 0 && same_money(figure->value, sum) &&
           (rows->len > 1 || reading_at(row_at(rows, 0)->readings, 0)->quantity);
}

static void pass_line(struct reader *reader, const Line *line, bool has_rows)
{
    if (reader->zone == ZONE_GOODS && has_rows &&
        (line->label == LABEL_TOTAL || line->label == LABEL_SUBTOTAL) &&
        (reader->is_priced || line->label == LABEL_TOTAL))
        reader->zone = ZONE_SUMS;
    else if (has_rows && (line->label == LABEL_TAX_TABLE ||
                          (reader->zone == ZONE_SUMS && line->label >= LABEL_PAID)))
        reader->zone = ZONE_SETTLED;
}

/* "Received in good order" is made of columns' names, but has no table under it. */
static bool has_figures_below(const GArray *lines, size_t at)
{
    for (size_t i = at + 1; i < lines->len; i++)
        for (const Cell *cell = cell_at(line_at(lines, i), 0); cell < line_end(line_at(lines, i));
             cell++)
            if (cell->is_figure && line_at(lines, i)->label != LABEL_DETAILS)
                return true;
    return false;
}

/* The first header, unless it is that of the tax table; else lines->len. */
static size_t find_header(const GArray *lines)
{
    for (size_t i = 0; i < lines->len && line_at(lines, i)->label != LABEL_TAX_TABLE; i++)
        if (line_at(lines, i)->label == LABEL_COLUMNS && has_figures_below(lines, i))
            return i;
    return lines->len;
}

static bool has_prices(const GArray *lines, size_t from)
{
    for (size_t i = from; i < lines->len; i++)
        if (line_at(lines, i)->label == LABEL_NONE && line_has_money(line_at(lines, i)) &&
            (line_end(line_at(lines, i)) - 1)->unit != UNIT_MEASURE)
            return true;
    return false;
}

/* A later page or section repeats the header, and so opens the table again. */
static bool opens_table(const GArray *lines, size_t at, size_t first)
{
    struct header header;

    return at == first || (at > first + 1 && line_at(lines, at)->label == LABEL_COLUMNS &&
                           line_at(lines, at - 1)->label != LABEL_COLUMNS &&
                           header_read(line_at(lines, at), &header) &&
                           header_has(&header, header_quantity(&header)));
}

static void find_rows(Table *table, GArray *lines, const struct bill_shop *shop)
{
    static const struct header no_header;
    size_t first = find_header(lines), start = first < lines->len ? first : 0;
    struct reader reader = {lines, shop, &no_header,
                            first < lines->len ? ZONE_LETTERHEAD : ZONE_GOODS,
                            has_prices(lines, start)};
    bool has_numbers = is_numbered(lines, start);

    for (size_t i = 0; i < lines->len && table->rows->len <= MAX_BILL_ROWS; i++) {
        Line *line = line_at(lines, i);

        if (opens_table(lines, i, first)) {
            g_ptr_array_add(table->headers, read_header(lines, i));
            reader.header = table->headers->pdata[table->headers->len - 1];
            reader.zone = ZONE_GOODS;
        }

        Row row = {line, reader.header, readings_of(line, reader.header, has_numbers), has_numbers};

        if (row.readings->len > 0 && line->label == LABEL_NONE && sums_up(table->rows, &row) &&
            !is_product(&reader, line))
            line->label = LABEL_TOTAL;
        if (row.readings->len > 0 && is_row(&reader, line, reading_at(row.readings, 0))) {
            line->is_row = true;
            line->label = LABEL_NONE;
            reader.zone = reader.zone == ZONE_SUMS ? ZONE_GOODS : reader.zone;
            g_array_append_val(table->rows, row);
        } else {
            pass_line(&reader, line, table->rows->len > 0);
            row_clear(&row);
        }
    }
}

/* Money taken off that is for no product and no count of goods is a discount. */
static bool is_discount(const Row *row)
{
    const Reading *r = reading_at(row->readings, 0);

    return reading_sum(r) < 0 && !r->product && (!r->quantity || r->quantity->value == 1);
}

Table *table_read(GArray *lines, const struct bill_shop *shop)
{
    Table *table = g_new(Table, 1);

    table->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    table->headers = g_ptr_array_new_with_free_func(g_free);
    g_array_set_clear_func(table->rows, row_clear);
    find_rows(table, lines, shop);
    names_gather(lines, table->rows);
    for (size_t i = table->rows->len; i-- > 0;) {
        Row *row = row_at(table->rows, i);

        names_match(row, table->rows->len <= MAX_BILL_ROWS ? shop : NULL);
        if (is_discount(row)) {
            row->line->is_row = false;
            row->line->label = LABEL_DISCOUNT;
            g_array_remove_index(table->rows, i);
        }
    }
    choice_make(table->rows, lines);
    return table;
}
