#include "intake/bill/rows.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "intake/bill/bill.h"
#include "intake/bill/labels.h"

#define MAX_FIGURES 8
#define MAX_DESCRIPTION_CHARS 200

/* What may stand between the figures of a row without being part of its description. */
static const char between_figures[] =
    "|x|at|-|/|pc|pcs|pcs.|nos|no|ea|each|unit|units|pkt|pkts|pack|packs|box|boxes|ctn|bag|bags|"
    "set|sets|kg|ltr|stk|stück|qty|quantity|rate|price|amount|amt|total|for|[unclear]|";

struct layout {
    bool has_header, has_rate, has_amount;
    bool quantity_leads, quantity_trails, rate_first;
};

struct row {
    const Line *line;
    const Cell *quantity, *rate, *amount;
    const Cell *lead;                 /* a number before the description */
    const Cell *figures[MAX_FIGURES]; /* those after it, left to right */
    int count;
    bool agrees, is_net; /* `is_net`: a discount or tax stands between the rate and the amount */
};

static struct layout read_layout(const Line *header)
{
    int item = label_find_column(header, COLUMN_ITEM);
    int quantity = label_find_column(header, COLUMN_QUANTITY);
    int rate = label_find_column(header, COLUMN_RATE);

    return (struct layout){
        .has_header = true,
        .has_rate = rate >= 0,
        .has_amount = label_find_column(header, COLUMN_AMOUNT) >= 0,
        .quantity_leads = quantity >= 0 && quantity<item, .quantity_trails = quantity> item,
        .rate_first = rate >= 0 && rate < quantity,
    };
}

static bool is_gap(const Cell *cell)
{
    return strcasestr(cell->text, "[unclear]") || g_str_equal(cell->text, "?");
}

/* Collects the figures at the end of the line, passing over a tax code or a smudge after them. */
static void collect_figures(struct row *row)
{
    const Line *line = row->line;
    const Cell *first = cell_at(line, 0), *reversed[MAX_FIGURES];
    int i = line->cells->len - 1;

    for (int skipped = 0; i > 0 && skipped < 2 && !cell_at(line, i)->is_figure &&
                          g_utf8_strlen(cell_at(line, i)->text, -1) <= 3;
         skipped++)
        i--;
    for (; i >= 0 && row->count < MAX_FIGURES; i--) {
        const Cell *cell = cell_at(line, i);

        if ((cell->is_figure && !cell->is_code) || is_gap(cell))
            reversed[row->count++] = cell;
        else if (!is_listed(cell->text, between_figures))
            break;
    }
    for (int n = 0; n < row->count; n++)
        row->figures[n] = reversed[row->count - 1 - n];
    if (i > 0 && first->is_figure && !first->is_code && !first->is_percent && first->value > 0)
        row->lead = first;
}

/* A printed rate is rounded, and the error grows with the quantity. */
static bool multiplies(double quantity, double rate, double amount)
{
    return fabs(quantity * rate - amount) <= MIN(0.005 * quantity, 0.01 * fabs(amount)) + 0.0101;
}

static bool multiplies_net(const struct row *row, double quantity, int rate, int amount)
{
    double price = row->figures[rate]->value, sum = row->figures[amount]->value;

    for (int i = rate + 1; i < amount; i++) {
        double by = fabs(row->figures[i]->value);

        if (multiplies(quantity, price * (1 - by / 100), sum) ||
            multiplies(quantity, price * (1 + by / 100), sum) ||
            multiplies(quantity, price, sum + by) || multiplies(quantity, price, sum - by) ||
            multiplies(quantity, price - by, sum))
            return true;
    }
    return false;
}

static bool is_plain(const Cell *cell)
{
    return cell && cell->is_figure && !cell->is_percent && cell->value > 0;
}

static bool try_product(struct row *row, const Cell *quantity, int rate, int amount, bool net)
{
    if (!is_plain(quantity) || !is_plain(row->figures[rate]) || !is_plain(row->figures[amount]))
        return false;
    if (!(net ? multiplies_net(row, quantity->value, rate, amount)
              : multiplies(quantity->value, row->figures[rate]->value,
                           row->figures[amount]->value)))
        return false;
    row->quantity = quantity;
    row->rate = row->figures[rate];
    row->amount = row->figures[amount];
    row->is_net = net;
    return row->agrees = true;
}

/* Looks for quantity × rate = amount, from the right, before allowing for a discount. */
static bool find_product(struct row *row, const struct layout *layout)
{
    for (int net = 0; net <= 1; net++)
        for (int amount = row->count - 1; amount >= 1; amount--)
            for (int rate = amount - 1; rate >= 0; rate--) {
                if (layout->quantity_leads && try_product(row, row->lead, rate, amount, net))
                    return true;
                for (int quantity = rate - 1; quantity >= 0; quantity--)
                    if (try_product(row, row->figures[quantity], rate, amount, net))
                        return true;
                if (!layout->quantity_trails && try_product(row, row->lead, rate, amount, net))
                    return true;
            }
    return false;
}

/* In a table with bars, the 12 of "TabPro 12 | 3 | 480" is in the description's column. */
static void drop_figures_in_description(struct row *row)
{
    int first = 0;

    while (first < row->count && !row->figures[first]->opens_column)
        first++;
    if (first == row->count || row->figures[0] == cell_at(row->line, 0))
        return;
    row->count -= first;
    memmove(row->figures, row->figures + first, row->count * sizeof *row->figures);
}

static bool find_times(struct row *row)
{
    for (int i = row->count - 1; i >= 1; i--)
        if (row->figures[i]->after_times && row->figures[i - 1] + 2 >= row->figures[i] - 1 &&
            (i < row->count - 1 || row->figures[i]->has_cents || !row->lead)) {
            row->quantity = row->figures[i - 1];
            row->rate = row->figures[i];
            row->amount = i < row->count - 1 ? row->figures[row->count - 1] : NULL;
            return true;
        }
    return false;
}

static bool lead_is_quantity(const struct row *row, const struct layout *layout)
{
    if (!row->lead || row->lead->has_cents || layout->quantity_trails)
        return false;
    if (layout->quantity_leads || is_listed(row->lead[1].text, "|x|pcs|"))
        return true;
    /* Otherwise it is a line number if the figures at the end can do without it. */
    return !strpbrk(row->lead->text, ".)") && row->lead->value < 1000 &&
           (row->count == 1 || (row->count == 2 && row->figures[0]->has_cents) ||
            (row->count == 2 && !row->figures[0]->opens_column && row->figures[1]->has_cents));
}

/* No figures multiply, so go by position. The mismatch will be pointed out to the owner. */
static void place_by_position(struct row *row, const struct layout *layout)
{
    const Cell *const *end = row->figures + row->count;
    bool last_is_rate = layout->has_rate && !layout->has_amount;
    int left = row->count;

    if (lead_is_quantity(row, layout)) {
        row->quantity = row->lead;
        left = left >= 2 && (end[-2]->has_cents || layout->has_rate) ? 2 : MIN(left, 1);
        last_is_rate |= left == 1 && end[-1]->after_times;
    } else if (left >= 3 && (end[-2]->has_cents || !end[-1]->has_cents || layout->has_rate ||
                             end[-3]->opens_column)) {
        int first = left > 3 && end[-3]->has_cents && !layout->rate_first ? -4 : -3;

        row->quantity = end[first];
        row->rate = end[first + 1];
        row->amount = end[-1];
        return;
    } else if (left >= 2 && (!end[-2]->has_cents || end[-2]->opens_column) &&
               (end[-1]->has_cents || end[-2]->opens_column || layout->has_rate ||
                layout->has_amount)) {
        row->quantity = end[-2];
        left = 1;
    } else if (left >= 1 && !end[-1]->has_cents && !layout->has_amount) {
        row->quantity = end[-1];
        left = 0;
    }
    if (left >= 1)
        *(left == 1 && last_is_rate ? &row->rate : &row->amount) = end[-1];
    if (left >= 2 && (row->quantity || end[-2]->has_cents))
        row->rate = end[-2];
}

/* Without arithmetic to vouch for it, a line must look like a row and not like an address. */
static bool looks_like_row(const struct row *row, const struct layout *layout)
{
    const Cell *last = row->count ? row->figures[row->count - 1] : NULL;

    if (row->lead && is_listed(row->lead[1].text, "|x|pcs|"))
        return true;
    if (!last)
        return row->lead && layout->quantity_leads && !layout->has_amount && !layout->has_rate;
    return last->has_cents || last->opens_column || last->after_times || row->count >= 3 ||
           (layout->has_header && (row->count >= 2 || row->lead || !layout->has_amount));
}

/* Columns in any order, with any words between: here only the arithmetic can vouch for a row. */
static bool find_scattered_product(struct row *row, const struct layout *layout)
{
    struct row loose = {.line = row->line};

    for (size_t i = 0; i < row->line->cells->len && loose.count < MAX_FIGURES; i++)
        if (cell_at(row->line, i)->is_figure && !cell_at(row->line, i)->is_code)
            loose.figures[loose.count++] = cell_at(row->line, i);
    if (!find_product(&loose, layout) || loose.is_net || !loose.amount->has_cents)
        return false;
    *row = loose;
    return true;
}

/* "Shipping 1 x 9.00" is a charge all the same, but "SD card 1 x 9.00" is not a payment. */
static bool is_foot(const struct row *row)
{
    enum label label = row->line->label;

    return label == LABEL_TAX || (row->quantity->value == 1 && row->line->label_leads &&
                                  label >= LABEL_SUBTOTAL && label <= LABEL_ROUNDING);
}

static bool read_row(struct row *row, const struct layout *layout)
{
    collect_figures(row);
    if (find_product(row, layout) || (row->line->label <= LABEL_DETAILS && row->count < 2 &&
                                      find_scattered_product(row, layout))) {
        if (is_foot(row))
            return false;
    } else {
        drop_figures_in_description(row);
        if (row->line->label != LABEL_NONE || !looks_like_row(row, layout))
            return false;
        if (!find_times(row))
            place_by_position(row, layout);
    }
    if (row->quantity && row->rate && row->quantity != row->lead && !row->rate->after_times &&
        (layout->rate_first ||
         (row->quantity->has_cents && !row->rate->has_cents && !layout->has_rate))) {
        const Cell *rate = row->quantity;

        row->quantity = row->rate;
        row->rate = rate;
    }
    return true;
}

static char *describe(const struct row *row, const Cell *end)
{
    GString *text = g_string_new(NULL);
    const Cell *cell = cell_at(row->line, 0);

    if (row->lead && (row->lead == row->quantity || row->lead->value < 1000))
        cell += 1 + is_listed(cell[1].text, "|x|pcs|-|");
    while (end > cell &&
           is_listed(end[-1].text, "|-|qty|quantity|at|") + g_str_equal(end[-1].text, "x"))
        end--;
    /* With nothing before the figures, the description comes after them. */
    if (cell >= end && row->agrees) {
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
    if (row->amount && row->amount->is_figure && is_plain(row->quantity) &&
        (row->is_net || !row->rate))
        json_set_double(object, "unit_cost",
                        round(row->amount->value / row->quantity->value * 1e4) / 1e4);
    if (!row->amount && is_plain(row->quantity) && is_plain(row->rate))
        json_set_double(object, "amount",
                        round(row->quantity->value * row->rate->value * 100) / 100);
    if (!row->agrees && row->quantity && row->quantity != row->lead &&
        !row->quantity->opens_column) {
        g_autofree char *whole = describe(row, row->quantity + 1);

        set_short(object, "whole_description", whole);
    }
    return object;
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
        json_object_object_del(row, "whole_description");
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
            layout = read_layout(line);
        if (is_closed || !read_row(&row, &layout) ||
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
        json_object_array_add(rows, row_json(&row));
        g_array_append_val(places, i);
    }
    borrow_descriptions(lines, rows, places);
    return rows;
}
