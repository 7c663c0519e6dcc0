#include "intake/bill/names.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define MAX_WRAPPED_LINES 3
#define SURE_MATCH 0.9

/* Three letters in a row, outside a code such as "BEN02". */
static bool is_wordy(const Cell *cell)
{
    int letters = 0, longest = 0;

    for (const char *at = cell->text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        letters = g_unichar_isalpha(c) ? letters + 1 + 2 * g_unichar_iswide(c) : 0;
        longest = MAX(longest, letters);
    }
    return cell_describes(cell) && longest >= (strpbrk(cell->text, "0123456789") ? 5 : 3);
}

static bool has_words(const Line *line)
{
    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++)
        if (is_wordy(cell))
            return true;
    return false;
}

/* A line such as "Lot 7" or "card reader" has a label, but among the rows it is part of a name. */
static bool is_spare(const Line *line)
{
    return !line->is_row && !line->is_name && !line_has_money(line) &&
           (line->label == LABEL_NONE ||
            (line->label >= LABEL_CHARGE && !strpbrk(line->text, "0123456789")));
}

/* How many spare lines there are next to a row, up to a blank line. `step` is -1 or 1. */
static int count_spare(const GArray *lines, const Line *row, int step)
{
    int count = 0;

    for (const Line *line = row + step;
         line >= line_at(lines, 0) && line < line_at(lines, 0) + lines->len && is_spare(line) &&
         !(step < 0 ? line + 1 : line)->follows_blank;
         line += step)
        count++;
    return count;
}

static char *take_lines(Line *first, int count)
{
    GString *text = g_string_new(NULL);

    for (Line *line = first; line < first + count; line++) {
        bool is_numbered =
            line->cells->len > 1 && cell_at(line, 0)->is_figure && cell_at(line, 1)->opens_field;

        for (const Cell *cell = cell_at(line, is_numbered); cell < line_end(line); cell++)
            g_string_append_printf(text, "%s%s", text->len && !cell->is_glued ? " " : "",
                                   cell->text);
        line->is_name = true;
    }
    return g_string_free(text, count == 0);
}

/*
 * Names stand above their figures, below them, or around them. The lines before the first row and
 * after the last show which. Without a header those before may be the letterhead, so prove nothing.
 */
void names_gather(GArray *lines, GArray *rows)
{
    if (rows->len == 0)
        return;

    const Row *first = row_at(rows, 0), *last = row_at(rows, rows->len - 1);
    int before = count_spare(lines, first->line, -1), after = count_spare(lines, last->line, 1);
    bool is_headed = first->header->count > 0 && first->line - before > line_at(lines, 0) &&
                     (first->line - before)[-1].label == LABEL_COLUMNS;
    bool ends_bill = last->line + after == line_at(lines, lines->len - 1);
    bool leads = before > 0 && (is_headed || after == 0 || ends_bill);
    bool is_centred = is_headed && before > 0 && after > 0;

    for (size_t i = 0; i < rows->len; i++) {
        Row *row = row_at(rows, i);
        int spare = count_spare(lines, row->line, -1);
        bool follows_row = i > 0 && row->line - spare - 1 == row[-1].line;
        int count = !is_headed && i == 0        ? MIN(spare, 1)
                    : is_centred && follows_row ? MIN((spare + 1) / 2, MAX(before, spare - after))
                                                : spare;

        /* Before a row that has words of its own, a line is more likely a heading. */
        if (has_words(row->line))
            count = is_headed && leads && (after == 0 || is_centred) ? count : 0;
        else if (!leads)
            count = follows_row ? 0 : MIN(count, after == 0);
        count = MIN(count, MAX_WRAPPED_LINES);
        row->above = take_lines(row->line - count, count);
    }
    for (size_t i = 0; i < rows->len; i++) {
        Row *row = row_at(rows, i);

        row->below =
            take_lines(row->line + 1, MIN(count_spare(lines, row->line, 1), MAX_WRAPPED_LINES));
    }
}

static bool is_used(const Reading *r, const Cell *cell)
{
    return cell == r->quantity || cell == r->rate || cell == r->amount || cell == r->pack;
}

static bool has_leading_column(const struct header *header)
{
    return header->count > 0 && header->columns[0].kind != COLUMN_ITEM;
}

/* The 7 of "7 Up" belongs to the name. A row's number, its quantity and its unit do not. */
static const Cell *start_of_description(const Row *row, const Reading *r)
{
    const Cell *start = cell_at(row->line, 0), *cell = start;

    start += start->is_figure && (row->is_numbered || has_leading_column(row->header) ||
                                  strpbrk(start->text, ".)") || start->value == 1);
    for (; cell < line_end(row->line) && !is_wordy(cell); cell++)
        if (is_used(r, cell) || (cell == start && cell > cell_at(row->line, 0) &&
                                 (cell->unit || cell_is(cell, "x - of @ = each"))))
            start = cell + 1;
    return cell == line_end(row->line) && !is_used(r, cell_at(row->line, 0)) ? cell_at(row->line, 0)
                                                                             : start;
}

static bool is_under_other_column(const Row *row, const Cell *cell)
{
    const struct column *column = header_column_of(row->header, row->line, cell);

    return column && column->kind != COLUMN_ITEM && column->kind != COLUMN_CODE &&
           (cell->is_figure || cell->unit || column->kind > COLUMN_OTHER) &&
           (column->kind != COLUMN_UNKNOWN || cell->is_figure) &&
           (row->header->bars > 0 || !is_wordy(cell));
}

/* How many of the header's counts come between the description and the reading's first figure. */
static int counts_before(const Row *row, const Reading *r)
{
    int count = 0;

    for (int i = 0; r->fits_header && i < row->header->count; i++) {
        enum column_kind kind = row->header->columns[i].kind;

        if (kind == header_quantity(row->header) || kind == COLUMN_RATE)
            break;
        count = kind == COLUMN_ITEM
                    ? 0
                    : count + (kind == COLUMN_ORDERED || kind == COLUMN_OTHER_COUNT ||
                               kind == COLUMN_QUANTITY);
    }
    return count;
}

/* Only a lower-case x multiplies here: a capital one ends "PrecisionPro X". */
static bool trails_description(const Cell *cell)
{
    return cell_is(cell, "- @ = ? unclear qty quantity at") || g_str_equal(cell->text, "x") ||
           (cell->opens_field && (cell->is_figure || cell->unit)) || cell->is_percent ||
           (cell->unit == UNIT_PIECES && strlen(cell->word) <= 3);
}

static char *own_description(const Row *row, const Reading *r)
{
    const Cell *start = start_of_description(row, r), *end = start;
    GString *text = g_string_new(NULL);

    while (end < line_end(row->line) && !is_used(r, end))
        end++;
    for (int counts = counts_before(row, r);
         end > start && (trails_description(end - 1) || (counts > 0 && end[-1].is_figure)); end--)
        counts -= end[-1].is_figure;
    for (const Cell *cell = start; cell < end; cell++)
        if (!is_under_other_column(row, cell))
            g_string_append_printf(text, "%s%s", text->len && !cell->is_glued ? " " : "",
                                   cell->text);
    return g_string_free(text, FALSE);
}

static char *join(const char *above, const char *own, const char *below)
{
    return g_strstrip(g_strconcat(above ?: "", *own ? " " : "", own, " ", below ?: "", NULL));
}

static void try_description(const Row *row, Reading *r, char *description, bool must)
{
    double confidence = 0;
    const Product *product =
        row->catalogue ? catalogue_match(row->catalogue, description, &confidence) : NULL;

    if (must || (product && (!r->product || confidence > r->confidence))) {
        g_free(r->description);
        r->description = description;
        r->product = product;
        r->confidence = product ? confidence : 0;
    } else {
        g_free(description);
    }
}

/* The lines around a row may be headings or remarks, so they count only if they help the match. */
static void describe(const Row *row, Reading *r)
{
    g_autofree char *own = own_description(row, r);
    bool is_named = has_words(row->line);

    try_description(row, r,
                    is_named ? g_strdup(own) : join(row->above, "", row->above ? NULL : row->below),
                    true);
    if (!is_named && *own)
        try_description(row, r, g_strdup(own), !*r->description);
    /* The supplier's own code for the goods says nothing against a match. */
    if (is_named && text_matches(own, "^(?-i)(?=\\S{0,12}[\\d-])[A-Z\\d][A-Z\\d./-]{2,} \\S"))
        try_description(row, r, g_strdup(strchr(own, ' ') + 1), false);
    if (row->above && is_named)
        try_description(row, r, join(row->above, own, NULL), false);
    if (row->below && (is_named || row->above)) {
        bool changes_goods = r->product && catalogue_is_accessory(r->product, row->below);

        try_description(row, r, join(is_named ? NULL : row->above, is_named ? own : "", row->below),
                        changes_goods);
    }
}

/* How far a price is from the product's usual one, as a factor of at least 1; 0 if unknown. */
static double cost_factor(const Product *product, double price)
{
    double cost = product ? json_get_double(product->row, "unit_cost") : 0;

    /* Until the shop has bought some, its own price is the only guide. */
    if (product && cost <= 0)
        cost = 0.6 * json_get_double(product->row, "price");
    return cost > 0 && price > 0 ? MAX(price / cost, cost / price) : 0;
}

bool is_usual_cost(const Product *product, double price, double count)
{
    double factor = cost_factor(product, price / count);

    return factor > 0 && factor < 2.2;
}

/* The 12 of "TabPro 12", where the description does not hold another. */
static bool ends_the_name(const Reading *r, const Cell *figure)
{
    g_autoptr(GArray) said = words_from(r->description);
    const GArray *name = r->product->name_words;

    for (size_t i = 1; figure && said->len > 0 && i < name->len; i++)
        if (word_at(name, i)->kind == WORD_NUMBER && word_at(name, i)->value == figure->value &&
            word_is(said, said->len - 1, word_at(name, i - 1)->text))
            return !figure->opens_field && !figure->has_cents;
    return false;
}

static double weigh_by_product(const Reading *r)
{
    if (!r->product)
        return 0;

    double quantity = r->quantity ? fabs(r->quantity->value) : 0;
    double price = r->rate ? r->rate->value : fabs(reading_sum(r)) / (quantity ?: 1);
    double factor = cost_factor(r->product, fabs(price));
    double usual = json_get_double(r->product->row, "usual_quantity");
    double merit = 1 + r->confidence;

    if (ends_the_name(r, r->quantity) || ends_the_name(r, r->rate) || ends_the_name(r, r->amount))
        merit -= 6;
    if (factor > 0)
        merit += CLAMP(2.5 - 2 * log(factor), -1, 2.5);
    return merit - (usual > 0 && quantity > 10 * usual);
}

void names_match(Row *row, const struct bill_shop *shop)
{
    g_autofree char *own = own_description(row, reading_at(row->readings, 0));
    g_autofree char *whole = join(row->above, own, row->below);

    g_clear_pointer(&row->catalogue, g_ptr_array_unref);
    json_object_put(row->shortlist);
    row->shortlist = shop ? shop->shortlist(own, shop->data) : NULL;
    if (shop && !g_str_equal(whole, own)) {
        g_autoptr(json_object) more = shop->shortlist(whole, shop->data);

        row->shortlist = catalogue_merge(row->shortlist, more);
    }
    row->catalogue = catalogue_new(row->shortlist);
    for (size_t i = 0; i < row->readings->len; i++) {
        describe(row, reading_at(row->readings, i));
        reading_at(row->readings, i)->merit += weigh_by_product(reading_at(row->readings, i));
    }
    readings_sort(row->readings);
}

bool names_a_product(const char *text, const struct bill_shop *shop)
{
    g_autoptr(json_object) shortlist = shop ? shop->shortlist(text, shop->data) : NULL;
    g_autoptr(GPtrArray) catalogue = catalogue_new(shortlist);

    return catalogue_coverage(catalogue, text) >= SURE_MATCH;
}
