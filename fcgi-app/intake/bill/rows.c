#include "intake/bill/rows.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "intake/bill/packs.h"

#define MAX_DESCRIPTION_CHARS 200
#define MAX_FIGURE 1e9

static void set_short(json_object *object, const char *key, const char *text)
{
    g_autofree char *cut = text_shorten(text, MAX_DESCRIPTION_CHARS);

    json_set_text(object, key, cut);
}

static void set_figure(json_object *object, const char *key, bool is_known, double value)
{
    if (is_known && fabs(value) < MAX_FIGURE)
        json_set_double(object, key, round(value * 1e6) / 1e6 + 0.0);
    else
        json_set(object, key, NULL);
}

static char *describe_rival(const Reading *chosen, const Reading *rival)
{
    if (!rival->quantity)
        return g_strdup_printf("the %s may not be a quantity.", chosen->quantity->text);
    if (rival->quantity->value != chosen->quantity->value)
        return g_strdup_printf("the quantity may be %s, not %s.", rival->quantity->text,
                               chosen->quantity->text);
    return g_strdup("the price may be for one or for all of them.");
}

static bool has_figure_under(const Row *row, enum column_kind kind)
{
    for (const Cell *cell = cell_at(row->line, 0); cell < line_end(row->line); cell++) {
        const struct column *column = header_column_of(row->header, row->line, cell);

        if (cell->value > 0 && column && column->kind == kind)
            return true;
    }
    return false;
}

static bool has_free_goods(const Row *row)
{
    const Cell *next = row->chosen->quantity ? row->chosen->quantity + 1 : line_end(row->line);

    return has_figure_under(row, COLUMN_FREE) ||
           (header_has(row->header, COLUMN_FREE) && next < line_end(row->line) && next->value > 0 &&
            !next->has_cents && next != row->chosen->rate);
}

/* A scanner loses a lone digit more easily than a price, so the prices can give the quantity back.
 */
static double implied_quantity(const Reading *r)
{
    double quantity = r->rate && r->amount && r->rate->has_cents && r->rate->value > 0
                          ? r->amount->value / r->rate->value
                          : 0;

    return !r->agrees && quantity < 1000 && fabs(quantity - round(quantity)) < 1e-6 ? quantity : 0;
}

static char *find_doubt(const Row *row, bool goes_out, bool is_credit)
{
    if (row->rival)
        return describe_rival(row->chosen, row->rival);
    if (goes_out && !is_credit)
        return g_strdup("it is taken off the bill, so it was read as sent back.");
    if (!row->chosen->agrees && row->chosen->quantity && strstr(row->line->text, "[unclear]"))
        return g_strdup("part of the row could not be read.");
    return has_free_goods(row) ? g_strdup("the bill also lists free ones, which are not counted.")
                               : NULL;
}

/* The tax in an amount: what it exceeds the rate by, or the 20 of "100.00  20.00  120.00". */
static double tax_within(const Row *row)
{
    const Reading *r = row->chosen;

    if (!r->amount || !r->quantity || r->amount->value <= 0 || r->quantity->value <= 0)
        return 0;
    if (r->rate)
        return r->is_net ? MAX(r->amount->value - r->quantity->value * r->rate->value, 0) : 0;

    const Cell *net = r->amount - r->quantity > 2 ? r->amount - 2 : NULL;

    return net && net->has_cents && same_money(net->value + net[1].value, r->amount->value)
               ? net[1].value
               : 0;
}

static json_object *row_json(const Row *row, bool is_credit, bool is_scanned)
{
    const Reading *r = row->chosen;
    double sum = reading_sum(r) - tax_within(row), implied = is_scanned ? implied_quantity(r) : 0;
    double count = implied ?: r->quantity ? r->quantity->value : 0;
    bool goes_out = is_credit || sum < 0 || count < 0;
    struct packing packing = r->quantity ? packs_read(row) : (struct packing){1};
    g_autofree char *note = packing.note, *pack_doubt = packing.doubt;
    g_autofree char *doubt = implied ? g_strdup("the quantity was worked out from the prices.")
                                     : find_doubt(row, goes_out, is_credit);
    g_autofree char *raw =
        g_strjoin(" ", row->above ?: "", row->line->text, row->below ?: "", NULL);
    json_object *object =
        json_texts("op", goes_out ? "remove" : "add", "cause", goes_out ? "returned" : "received",
                   "reason", note, "doubt", doubt ?: pack_doubt, NULL);
    double pieces = fabs(count) * packing.pieces;
    bool is_derived = r->amount && pieces > 0 && (r->is_net || r->pack || !r->rate);
    double cost = is_derived ? fabs(sum) / pieces
                  : r->rate  ? fabs(r->rate->value) / packing.pieces
                             : 0;

    set_short(object, "description", r->description);
    set_short(object, "raw", g_strstrip(raw));
    set_figure(object, "quantity", r->quantity || implied, pieces);
    set_figure(object, "unit_cost", is_derived || r->rate,
               cost < 1 ? cost : round(cost * 1e4) / 1e4);
    set_figure(object, "amount", r->amount || (r->quantity && r->rate),
               is_credit ? fabs(sum) : sum);
    if (r->product) {
        json_set_int(object, "product_id", json_get_int(r->product->row, "id"));
        json_set_double(object, "confidence", r->confidence);
    }
    return object;
}

/* Goods on back order are listed with a quantity of 0, or with no quantity and an amount of 0. */
static bool brings_nothing(const Row *row)
{
    const Reading *r = row->chosen;

    if (reading_sum(r) != 0)
        return false;
    return r->quantity ? r->quantity->value == 0 && !row->rival
                       : r->amount || has_figure_under(row, COLUMN_OTHER_COUNT);
}

json_object *rows_json(const Table *table, bool is_credit, bool is_scanned, double *tax)
{
    json_object *rows = json_object_new_array();

    for (size_t i = 0; i < table->rows->len; i++) {
        const Row *row = row_at(table->rows, i);

        if (!brings_nothing(row))
            json_object_array_add(rows, row_json(row, is_credit, is_scanned));
        *tax += tax_within(row);
    }
    return rows;
}
