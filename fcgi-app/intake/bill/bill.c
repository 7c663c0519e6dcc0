#include "intake/bill/bill.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "intake/bill/csv.h"
#include "intake/bill/head.h"
#include "intake/bill/labels.h"
#include "intake/bill/names.h"
#include "intake/bill/rows.h"
#include "intake/bill/totals.h"

#define MAX_QUOTED_CHARS 60
#define MAX_LOOK_UPS 40

G_GNUC_PRINTF(2, 3) static void bill_warn(json_object *bill, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_object_array_add(json_get(bill, "warnings"), json_object_new_string(warning));
}

static char *quote(const Line *line)
{
    g_autofree char *tidy = text_rewrite(g_strdup(line->text), "\\s+", " ");

    return text_shorten(tidy, MAX_QUOTED_CHARS);
}

/* A line that was taken for the end of one row's name may be a row whose figures were lost. */
static bool is_lost_row(const Line *line, const Table *table, const struct bill_shop *shop)
{
    const Cell *word = cell_at(line, 0);

    while (word + 1 < line_end(line) && !cell_describes(word))
        word++;
    for (size_t i = 0; i < table->rows->len && line->is_name; i++) {
        const Row *row = row_at(table->rows, i);

        if (labs(row->line - line) <= 3 &&
            (!row->chosen->product || strstr(row->chosen->description, word->text)))
            return false;
    }
    return names_a_product(line->text, shop);
}

static bool has_sum(const Line *line)
{
    for (const Cell *cell = cell_at(line, 1); cell < line_end(line); cell++)
        if (cell->is_figure && !cell->is_code && !cell->is_percent && cell->value != 0 &&
            (cell->opens_field || cell->has_cents))
            return true;
    return false;
}

/* Text between the header and the total that looks like goods, but went into no row. */
static void warn_of_unread_goods(json_object *bill, const GArray *lines, const Table *table,
                                 const struct totals *totals, const struct bill_shop *shop)
{
    const Line *end = totals->line ?: line_at(lines, 0) + lines->len, *first = NULL;
    bool has_begun = false;
    int count = 0, look_ups = 0;

    for (const Line *line = line_at(lines, 0); line < end; line++) {
        has_begun |= line->is_row || line->label == LABEL_COLUMNS;
        if (line->is_row || line->label != LABEL_NONE)
            continue;
        if ((has_begun && has_sum(line)) ||
            (look_ups++ < MAX_LOOK_UPS && is_lost_row(line, table, shop))) {
            first = first ?: line;
            count++;
        }
    }
    if (first) {
        g_autofree char *text = quote(first);

        bill_warn(bill, "“%s”%s could not be read. Check that no row is missing.", text,
                  count > 1 ? " and other text" : "");
    }
}

static void warn_of_total(json_object *bill, const struct totals *totals, bool is_scanned,
                          double goods)
{
    g_autofree char *rival = totals->rival ? quote(totals->rival) : NULL;

    if (totals->read != totals->total)
        bill_warn(bill,
                  "The total was read as %.2f, but the other figures make it %.2f. Check it "
                  "against the bill.",
                  totals->read, totals->total);
    else if (rival)
        bill_warn(
            bill,
            "“%s” follows the total and is not accounted for. Check the total against the bill.",
            rival);
    else if (is_scanned && totals->total == 0 && goods != 0)
        bill_warn(bill, "No total could be read, so nothing shows that every row was. Check them "
                        "against the bill.");
    else if (is_scanned && totals->total != 0 && !totals->is_confirmed)
        bill_warn(bill, "No other figure bears out the total. Check it against the bill.");
}

static void warn_of_paper(json_object *bill, const char *paper)
{
    if (!g_strcmp0(paper, "credit note"))
        bill_warn(bill, "This is a credit note, so its rows take stock out. If no goods went back, "
                        "file it without changing stock.");
    else if (!g_strcmp0(paper, "quotation"))
        bill_warn(bill, "This is a quotation, an order or a statement, so it may not be a "
                        "delivery. Check that the goods came in.");
}

static void set_sum(json_object *bill, const char *key, double sum)
{
    if (sum != 0)
        json_set_double(bill, key, sum);
    else
        json_set(bill, key, NULL);
}

/* Some credit notes print their sums as negative and some do not. "Credit" is no payment there. */
static void read_as_credit(GArray *lines)
{
    for (Line *line = line_at(lines, 0); line < line_at(lines, 0) + lines->len; line++) {
        for (Cell *cell = cell_at(line, 0); cell < line_end(line); cell++)
            cell->value = fabs(cell->value);
        if (line->label == LABEL_PAID && strcasestr(line->text, "credit"))
            line->label = LABEL_TOTAL;
    }
}

json_object *bill_parse(const char *text, bool is_scanned, const struct bill_shop *shop)
{
    g_autofree char *barred = is_scanned ? NULL : csv_with_bars(text);
    g_autoptr(GArray) lines = lines_split(barred ?: text);
    json_object *bill = json_object_new_object();
    double goods = 0, tax = 0;

    json_set(bill, "warnings", json_object_new_array());
    labels_assign(lines);

    const char *paper = head_paper(lines);
    bool is_credit = !g_strcmp0(paper, "credit note");

    if (is_credit)
        read_as_credit(lines);

    g_autoptr(Table) table = table_read(lines, shop);
    g_autofree Foot *foot = foot_read(lines);

    head_read(barred ?: text, lines, bill);
    json_set(bill, "rows", rows_json(table, is_credit, is_scanned, &tax));
    JSON_FOREACH (row, json_get(bill, "rows"))
        goods += json_get_double(row, "amount");

    struct totals totals = foot_totals(foot, goods + tax, is_scanned);

    set_sum(bill, "total", totals.total);
    set_sum(bill, "subtotal", totals.subtotal ? totals.subtotal - tax : 0);
    json_set_double(bill, "extras", round((totals.extras + tax) * 100) / 100);
    json_set_bool(bill, "is_confirmed", totals.is_confirmed && !totals.rival);
    json_set_bool(bill, "is_scanned", is_scanned);
    json_set_bool(bill, "is_mended", totals.read != totals.total);
    warn_of_paper(bill, paper);
    warn_of_total(bill, &totals, is_scanned, goods);
    if (lines->len > 0)
        warn_of_unread_goods(bill, lines, table, &totals, shop);
    return bill;
}

bool bill_adds_up(json_object *bill, json_object *rows)
{
    double sum = json_get_double(bill, "extras");

    JSON_FOREACH (row, rows)
        sum += json_get_double(row, "amount");
    return json_get(bill, "total") && same_money(sum, json_get_double(bill, "total"));
}
