#include "intake/bill/packs.h"

#include <math.h>
#include <string.h>

#include "intake/bill/names.h"

/* The word for what the quantity counts: the one after it, or in a column of its own. */
static const Cell *find_unit(const Row *row)
{
    const Cell *quantity = row->chosen->quantity, *next = quantity + 1;

    if (next < line_end(row->line) && next->unit &&
        (next + 1 == line_end(row->line) || next->unit != UNIT_MEASURE ||
         !cell_describes(next + 1) || strlen(next->word) > 1))
        return next;
    for (const Cell *cell = cell_at(row->line, 0); cell < line_end(row->line); cell++) {
        const struct column *column = header_column_of(row->header, row->line, cell);
        bool is_in_column = column ? column->kind == COLUMN_UNIT
                                   : cell + 1 == quantity && header_has(row->header, COLUMN_UNIT);

        if (cell->unit && !cell->is_glued &&
            (is_in_column || (cell > quantity && cell_is(cell - 1, "per a")) ||
             (cell > quantity && cell->text[0] == '/') ||
             (cell + 1 == quantity && cell->opens_field)))
            return cell;
    }
    return NULL;
}

static enum unit unit_at(const GArray *words, size_t i)
{
    return i < words->len ? unit_of(word_at(words, i)->text) : UNIT_NONE;
}

static bool is_container(const GArray *words, size_t i)
{
    return unit_at(words, i) == UNIT_CASES || unit_at(words, i) == UNIT_PACKS;
}

/* "Box of 10", "box/10", "10 per case", "10 pcs/ctn", "10-pack", "12 x 500ml". */
static bool is_pack_size(const GArray *words, size_t i)
{
    size_t after = i + 1 + (unit_at(words, i + 1) == UNIT_PIECES);

    if (i >= 2 && is_container(words, i - 2) &&
        (word_is(words, i - 1, "of") || word_is(words, i - 1, "/") || word_is(words, i - 1, "x") ||
         word_is(words, i - 1, "(")))
        return unit_at(words, i + 1) != UNIT_MEASURE;
    if (word_is(words, after, "per") || word_is(words, after, "/") || word_is(words, after, "-"))
        return is_container(words, after + 1);
    if (word_is(words, i + 1, "x"))
        return unit_at(words, i + 3) == UNIT_MEASURE;
    return (i >= 1 && is_container(words, i - 1) && word_at(words, i)->glued) ||
           unit_at(words, i + 1) == UNIT_PACKS;
}

static double find_size(const char *text)
{
    g_autoptr(GArray) words = words_from(text);

    for (size_t i = 0; i < words->len; i++) {
        double value = word_at(words, i)->value;

        if (word_at(words, i)->kind == WORD_NUMBER && value > 1 && value == round(value) &&
            is_pack_size(words, i))
            return value;
    }
    return 0;
}

/* How many the bill says that a pack holds, or 0. The row's own figures are left out of it. */
static double stated_size(const Row *row)
{
    const Reading *r = row->chosen;
    g_autoptr(GString) text = g_string_new(row->above);

    for (const Cell *cell = cell_at(row->line, 0); cell < line_end(row->line); cell++) {
        const struct column *column = header_column_of(row->header, row->line, cell);
        bool is_used = cell == r->quantity || cell == r->rate || cell == r->amount;
        bool is_beside = cell + 1 == r->quantity || cell - 1 == r->quantity;

        if (!is_used && cell->is_figure && !cell->has_cents &&
            (column ? column->kind == COLUMN_PACK
                    : is_beside && r->fits_header && header_has(row->header, COLUMN_PACK)))
            return cell->value;
        g_string_append_printf(text, "%s%s", cell->is_glued ? "" : " ", is_used ? ";" : cell->text);
    }
    g_string_append_printf(text, " ; %s", row->below ?: "");
    return find_size(text->str);
}

static struct packing by_measure(const Reading *r, const Cell *unit)
{
    const char *kept = r->product ? json_get_text(r->product->row, "unit") : NULL;
    const char *symbol = unit_symbol(unit->word);
    double ratio = unit_ratio(symbol, kept);

    if (ratio > 0)
        return (struct packing){ratio,
                                ratio == 1 ? NULL : g_strdup_printf("Billed in %s.", symbol)};
    return (struct packing){
        1, .doubt = r->product ? g_strdup_printf("the bill counts it in %s, and the shop in %s.",
                                                 symbol, kept ?: "pieces")
                               : NULL};
}

static struct packing in_packs(const Reading *r, double size, const char *doubt)
{
    return (struct packing){
        size, g_strdup_printf("%g × %g in each.", fabs(r->quantity->value), size), g_strdup(doubt)};
}

struct packing packs_read(const Row *row)
{
    const Reading *r = row->chosen;
    const Product *product = r->product;
    const Cell *word = find_unit(row);
    enum unit unit = word                                           ? word->unit
                     : header_quantity(row->header) == COLUMN_CASES ? UNIT_CASES
                                                                    : UNIT_NONE;

    if (r->pack)
        return in_packs(r, r->pack->value, NULL);
    if (unit == UNIT_MEASURE)
        return by_measure(r, word);

    double stated = stated_size(row),
           case_size = product ? json_get_double(product->row, "case_size") : 0;
    double price = fabs(r->rate ? r->rate->value : reading_sum(r) / (r->quantity->value ?: 1));

    /* "AA Battery 4-pack" and "Lunch Box" are sold as they come. */
    if (product && stated == find_size(product->name))
        stated = 0;
    if (word && !stated && product && product_name_has(product, word->word))
        unit = UNIT_NONE;

    double size = unit == UNIT_DOZENS ? 12 : stated ?: case_size;
    bool counts_packs = unit == UNIT_CASES || unit == UNIT_DOZENS || (unit == UNIT_PACKS && stated);
    bool is_piece_price = is_usual_cost(product, price, 1);
    bool is_pack_price = size > 1 && is_usual_cost(product, price, size);

    if (size == 1)
        return (struct packing){1};
    if (counts_packs && size == 0)
        return (struct packing){
            1, .doubt = g_strdup(
                   "the bill counts boxes or cases, and does not say how many each holds.")};
    if (counts_packs)
        return in_packs(r, size,
                        is_piece_price && !is_pack_price && r->amount
                            ? "the bill counts boxes or cases, but its price is that of one piece."
                            : NULL);
    if (is_pack_price && !is_piece_price)
        return in_packs(r, size,
                        stated ? NULL
                               : "the price is that of a case, so the row was counted in cases.");
    if ((stated && !(is_piece_price && !is_pack_price)) ||
        (unit == UNIT_PACKS && size > 1 && !is_piece_price))
        return (struct packing){
            1, .doubt = g_strdup_printf(
                   "it comes in packs of %g. The quantity may count packs, not pieces.", size)};
    return (struct packing){1};
}
