#include "intake/bill/row.h"

#include <math.h>
#include <string.h>

/* What may stand between the figures of a row without being part of its description. */
static const char between_figures[] =
    "|x|at|-|/|pc|pcs|pcs.|nos|no|ea|each|unit|units|pkt|pkts|pack|packs|box|boxes|ctn|bag|bags|"
    "set|sets|kg|ltr|stk|stück|qty|quantity|rate|price|amount|amt|total|for|[unclear]|";

struct layout layout_read(const Line *header)
{
    int item = label_find_column(header, COLUMN_ITEM);
    int quantity = label_find_column(header, COLUMN_QUANTITY);
    int rate = label_find_column(header, COLUMN_RATE);

    struct layout layout = {
        .has_header = true,
        .has_rate = rate >= 0,
        .has_amount = label_find_column(header, COLUMN_AMOUNT) >= 0,
        .quantity_leads = quantity >= 0 && quantity < item,
        .quantity_trails = item < quantity,
        .rate_first = rate >= 0 && rate<quantity, .is_numbered = quantity> 0 && quantity < item,
        .bars = item >= 0 && quantity >= 0 ? header->bars : 0,
    };

    for (enum column kind = COLUMN_ITEM; kind <= COLUMN_AMOUNT; kind++) {
        int at = label_find_column(header, kind);

        layout.columns[kind] = at < 0 ? -1 : cell_at(header, at)->column;
        for (enum column other = COLUMN_ITEM; other < kind; other++)
            if (at >= 0 && layout.columns[other] == layout.columns[kind])
                layout.bars = 0;
    }
    return layout;
}

static bool is_gap(const Cell *cell)
{
    return strcasestr(cell->text, "[unclear]") || g_str_equal(cell->text, "?");
}

/* Collects the figures at the end of the line, passing over a tax code or a smudge after them. */
static void collect_figures(struct row *row, const struct layout *layout)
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
    if (i > 1 && layout->is_numbered && first[0].is_figure && first[1].is_figure)
        first++;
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

bool is_positive(const Cell *cell)
{
    return cell && cell->is_figure && !cell->is_percent && cell->value > 0;
}

static bool try_product(struct row *row, const Cell *quantity, int rate, int amount, bool net)
{
    if (!is_positive(quantity) || !is_positive(row->figures[rate]) ||
        !is_positive(row->figures[amount]))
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

static const Cell *figure_in(const Line *line, int column)
{
    for (size_t i = 0; i < line->cells->len; i++)
        if (cell_at(line, i)->column == column && cell_at(line, i)->is_figure)
            return cell_at(line, i);
    return NULL;
}

/* A row of a table that has bars between all its columns, in whatever order they are. */
static bool read_by_header(struct row *row, const struct layout *layout)
{
    const Line *line = row->line;
    struct row read = {
        .line = line,
        .quantity = figure_in(line, layout->columns[COLUMN_QUANTITY]),
        .rate = figure_in(line, layout->columns[COLUMN_RATE]),
        .amount = figure_in(line, layout->columns[COLUMN_AMOUNT]),
    };

    for (size_t i = 0; i < line->cells->len; i++)
        if (cell_at(line, i)->column == layout->columns[COLUMN_ITEM]) {
            read.name = read.name ?: cell_at(line, i);
            read.name_end = cell_at(line, i) + 1;
        }
    if (!layout->bars || line->bars != layout->bars || !read.name ||
        (read.quantity ? !read.rate && !read.amount : !read.rate))
        return false;
    read.agrees = read.quantity && read.rate && read.amount &&
                  multiplies(read.quantity->value, read.rate->value, read.amount->value);
    if (read.agrees ? is_foot(&read) : line->label != LABEL_NONE)
        return false;
    /* The header may not name every column that matters, such as a discount or a second rate. */
    if (!read.agrees && read.quantity && find_product(row, layout) &&
        (row->quantity == read.quantity || row->rate == read.rate)) {
        row->name = read.name;
        row->name_end = read.name_end;
    } else {
        *row = read;
    }
    return true;
}

bool row_read(struct row *row, const struct layout *layout)
{
    collect_figures(row, layout);
    if (read_by_header(row, layout))
        return true;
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
