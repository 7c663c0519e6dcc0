/*
 * Every assignment of a line's figures to the three roles is weighed. The weights are rough
 * log-odds: a figure's own form counts for 1 to 3, the header for up to 5, and arithmetic for 7.
 */
#include "intake/bill/reading.h"

#include <math.h>
#include <string.h>

#define MAX_FIGURES 10
#define MAX_READINGS 10
#define MAX_LAG 10 /* a reading that is this far behind the best is dropped */
#define NONE (-1)

enum role {
    QUANTITY,
    RATE,
    AMOUNT,
    ROLES,
};

struct figure {
    const Cell *cell;
    const struct column *column; /* NULL if unknown */
    double merit[ROLES];
    bool leads; /* it stands before the description */
    bool is_marked;
};

struct figures {
    const Line *line;
    const struct header *header;
    struct figure all[MAX_FIGURES];
    int count, leading;
    bool has_words, has_cents;
};

bool cell_describes(const Cell *cell)
{
    return !cell->is_figure && !cell->unit && *cell->word &&
           !cell_is(cell, "x @ = - ? at of a per for each qty quantity rate price cost amount amt "
                          "total no unclear");
}

static bool is_beside(const Line *line, const Cell *cell, int offset, const char *words)
{
    return cell + offset >= cell_at(line, 0) && cell + offset < line_end(line) &&
           cell_is(cell + offset, words);
}

/* Whether the description goes on after the figure. A tax code or a smudge at the end does not. */
static bool is_inside_description(const Line *line, const Cell *cell)
{
    for (const Cell *next = cell + 1; next < line_end(line) && !next->opens_field; next++)
        if (cell_describes(next) && (line_end(line) - next > 2 || strlen(next->word) > 3))
            return !cell->opens_field;
    return false;
}

static void weigh_as_quantity(const struct figures *figures, struct figure *figure)
{
    const Line *line = figures->line;
    const Cell *cell = figure->cell;
    enum unit unit = cell + 1 < line_end(line) ? cell[1].unit : UNIT_NONE;
    bool is_whole = cell->value == round(cell->value);
    bool is_size = unit == UNIT_MEASURE && cell[1].is_glued; /* the 500 of "Oil 500ml" */
    double merit = 2;

    if (cell->has_sign)
        merit -= 9;
    else if (unit != UNIT_MEASURE)
        merit -= cell->has_cents ? (is_whole ? 1.5 : 3) : !is_whole;
    if (is_beside(line, cell, -1, "qty quantity") || (unit && !is_size) ||
        (!cell->has_cents && is_beside(line, cell, 1, "each") && !is_beside(line, cell, -1, "at")))
        merit += unit == UNIT_MEASURE || header_has(figures->header, COLUMN_ORDERED) ? 1.5 : 3;
    else if ((is_beside(line, cell, -1, "x") && !cell->opens_field) ||
             is_beside(line, cell, 1, "x @"))
        merit += 1.5;
    figure->is_marked = merit > 3;
    figure->merit[QUANTITY] =
        merit - 3 * is_size - 4 * is_beside(line, cell, -1, "@ = of") -
        7 * (is_beside(line, cell, -1, "unclear ?") || is_beside(line, cell, -2, "unclear ?")) -
        (figure->leads ? 5 : 2) * (fabs(cell->value) >= 10000) -
        2 * (cell->value == 0 && !figure->column);
}

static void weigh_as_money(const struct figures *figures, struct figure *figure)
{
    const Line *line = figures->line;
    const Cell *cell = figure->cell;
    double merit = cell->has_cents ? 2 : figures->has_cents ? -2.5 : 0;

    if (cell + 1 < line_end(line) && cell[1].unit && !cell->has_cents)
        merit -= 3;
    merit -= 2 * (figure->leads && !cell->has_cents) + 3 * is_beside(line, cell, -1, "qty of");
    /* On a paper that names no prices, a whole number is a count. */
    if (!figures->has_cents && figures->header->count > 0 &&
        !header_has(figures->header, COLUMN_RATE) && !header_has(figures->header, COLUMN_AMOUNT))
        merit -= 3;
    figure->merit[RATE] = merit - 0.5 + 4 * is_beside(line, cell, -1, "@ at rate price cost") +
                          (cell->has_cents ? 3 : 1.5) * is_beside(line, cell, 1, "each per") -
                          2 * (cell->value == 0);
    figure->merit[AMOUNT] =
        merit + 3 * is_beside(line, cell, -1, "= total amount amt") -
        2 * is_beside(line, cell, -1, "x @") -
        2 * (!figures->header->count && !cell->has_cents && figures->count == 1);
}

static bool column_serves(const struct header *header, const struct column *column, enum role role)
{
    if (role == QUANTITY)
        return column->kind == header_quantity(header);
    if (role == AMOUNT)
        return column->kind == COLUMN_AMOUNT;
    /* "Unit" alone is the price if no other column is. */
    return column->kind == COLUMN_RATE ||
           (column->kind == COLUMN_UNIT && !header_has(header, COLUMN_RATE));
}

static void weigh_place(const struct figures *figures, struct figure *figure, bool is_index)
{
    const struct column *column = figure->column;
    double weight = figures->header->bars ? 3 : 2;
    bool is_other_count = column && column->kind >= COLUMN_OTHER_COUNT &&
                          column->kind <= COLUMN_QUANTITY &&
                          !column_serves(figures->header, column, QUANTITY);
    bool is_inside = !figure->leads && is_inside_description(figures->line, figure->cell);

    figure->merit[QUANTITY] -= 3 * is_other_count;
    for (enum role role = QUANTITY; role < ROLES; role++) {
        figure->merit[role] -= 4 * is_index + 3 * is_inside;
        if (column && column->kind != COLUMN_UNKNOWN)
            figure->merit[role] +=
                (column_serves(figures->header, column, role) ? weight : -weight) *
                (role == QUANTITY ? 1.5 : 1);
    }
}

/* Of too many figures, those in the middle go: they are the likeliest to be part of a name. */
static void collect_figures(struct figures *figures, bool is_numbered)
{
    const Line *line = figures->line;

    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++) {
        /* The description starts after a code such as "X692". */
        if (!figures->has_words && cell_describes(cell) && !strpbrk(cell->text, "0123456789")) {
            figures->has_words = true;
            figures->leading = MIN(figures->count, 3);
        }
        if (!cell->is_figure || cell->is_code)
            continue;
        if (figures->count == MAX_FIGURES)
            memmove(figures->all + 3, figures->all + 4,
                    (--figures->count - 3) * sizeof *figures->all);
        figures->all[figures->count++] =
            (struct figure){cell, header_column_of(figures->header, line, cell)};
        figures->has_cents |= cell->has_cents && !cell->is_percent;
    }
    for (int i = 0; i < figures->count; i++) {
        struct figure *figure = &figures->all[i];
        const char *text = figure->cell->text;

        figure->leads = i < figures->leading;
        weigh_as_quantity(figures, figure);
        weigh_as_money(figures, figure);
        weigh_place(figures, figure,
                    figure->cell == cell_at(line, 0) && ((is_numbered && !figure->is_marked) ||
                                                         strchr(".)", text[strlen(text) - 1])));
    }
}

/* A printed rate is rounded, and the error grows with the quantity. */
static bool multiplies(double quantity, double rate, double amount)
{
    quantity = fabs(quantity);
    amount = fabs(amount);
    return fabs(quantity * fabs(rate) - amount) <= MIN(0.005 * quantity, 0.01 * amount) + 0.0101;
}

/* Whether a discount or a tax, as a percentage or a sum, makes up the difference. */
static bool multiplies_net(const Reading *r, double by)
{
    double quantity = fabs(r->quantity->value), rate = fabs(r->rate->value);
    double sum = fabs(r->amount->value);

    return by > 0 && sum > 0 &&
           (multiplies(quantity, rate * (1 - by / 100), sum) ||
            multiplies(quantity, rate * (1 + by / 100), sum) ||
            multiplies(quantity, rate, sum + by) || multiplies(quantity, rate, sum - by) ||
            multiplies(quantity, rate - by, sum));
}

static double weigh_arithmetic(const struct figures *figures, const int *at, Reading *r)
{
    if (!r->quantity || !r->rate || !r->amount)
        return 0;
    /* A product with a zero in it always fits, so it is weak evidence. */
    if ((r->agrees = multiplies(r->quantity->value, r->rate->value, r->amount->value)))
        return r->rate->value == 0 ? 2 : r->amount->value == 0 ? 5 : 7;
    for (int i = 0; i < figures->count; i++) {
        const Cell *other = figures->all[i].cell;
        const struct column *column = figures->all[i].column;

        if (i == at[QUANTITY] || i == at[RATE] || i == at[AMOUNT])
            continue;
        if (i < at[AMOUNT] && (i > MIN(at[RATE], at[QUANTITY]) || other->is_percent) &&
            i >= figures->leading && multiplies_net(r, fabs(other->value))) {
            r->agrees = r->is_net = true;
            return 5.5;
        }
        if (!other->has_cents && other->value > 1 && r->amount->value != 0 &&
            (column ? column->kind == COLUMN_PACK || i > at[QUANTITY] : i > at[QUANTITY]) &&
            multiplies(r->quantity->value * other->value, r->rate->value, r->amount->value)) {
            r->pack = other;
            r->agrees = true;
            return 5.5;
        }
    }
    return -3;
}

static bool are_joined_by_times(const Cell *a, const Cell *b)
{
    const Cell *first = MIN(a, b), *last = MAX(a, b);

    return last - first <= 3 && last - first >= 2 && cell_is(last - 1, "x @");
}

/* What is usual where the header does not say: quantity, then rate, and the amount last. */
static double weigh_order(const struct figures *figures, const int *at, const Reading *r)
{
    int first = figures->count;
    double merit = 0;

    if (r->quantity && r->rate)
        merit += (at[QUANTITY] < at[RATE]) + 3 * are_joined_by_times(r->quantity, r->rate) +
                 1.5 * (r->quantity->has_cents == r->rate->has_cents &&
                        fabs(r->quantity->value) < fabs(r->rate->value));
    if (r->amount)
        merit += at[AMOUNT] < MAX(at[QUANTITY], at[RATE]) ? -2.5 : at[AMOUNT] == figures->count - 1;
    for (enum role role = QUANTITY; role < ROLES; role++)
        if (at[role] >= figures->leading)
            first = MIN(first, at[role]);

    /* A figure left over before the others ends the name. One between them counts against the
     * reading. */
    for (int i = figures->leading; i < figures->count; i++) {
        const struct figure *figure = &figures->all[i];
        bool is_used = i == at[QUANTITY] || i == at[RATE] || i == at[AMOUNT];

        if (!is_used && !figure->cell->is_percent && figure->cell != r->pack && !r->is_net &&
            (i > first || figure->cell->has_cents || figure->cell->opens_field))
            merit -= figure->column || figures->header->count ? 0.5 : 1.5;
    }
    return merit;
}

static bool is_always_filled(enum column_kind kind)
{
    return kind == COLUMN_OTHER_COUNT || kind == COLUMN_DELIVERED || kind == COLUMN_ORDERED ||
           kind == COLUMN_QUANTITY || kind == COLUMN_CASES || kind == COLUMN_RATE ||
           kind == COLUMN_AMOUNT;
}

/*
 * How well the figures from `figure` on fill the columns from `column` on, each role in a column of
 * its own kind. Every blank column and every figure without a column costs something.
 */
static double fill_columns(const struct figures *figures, const int *at, int figure, int column,
                           double known[][MAX_COLUMNS + 1])
{
    const struct header *header = figures->header;
    double *best = &known[figure][column];

    if (!isnan(*best))
        return *best;
    if (figure == figures->count && column == header->count)
        return *best = 0;

    const struct column *here = column < header->count ? &header->columns[column] : NULL;
    enum role role = QUANTITY;

    *best = -INFINITY;
    while (role < ROLES && at[role] != figure)
        role++;
    if (here && (here->kind != COLUMN_ITEM || figure >= figures->leading))
        *best =
            fill_columns(figures, at, figure, column + 1, known) - 2 * is_always_filled(here->kind);
    if (figure == figures->count)
        return *best;
    if (role == ROLES) {
        bool is_in_name = here && here->kind == COLUMN_ITEM;

        *best = MAX(*best, fill_columns(figures, at, figure + 1, column, known) - 3 * !is_in_name);
    }
    if (here && here->kind != COLUMN_ITEM && (role == ROLES || column_serves(header, here, role))) {
        bool is_wasted =
            role == ROLES && ((at[QUANTITY] == NONE && column_serves(header, here, QUANTITY)) ||
                              (at[RATE] == NONE && here->kind == COLUMN_RATE) ||
                              (at[AMOUNT] == NONE && here->kind == COLUMN_AMOUNT));
        bool is_in_text =
            role == ROLES && (here->kind == COLUMN_UNIT || here->kind == COLUMN_UNKNOWN);

        *best = MAX(*best, fill_columns(figures, at, figure + 1, column + 1, known) -
                               3 * is_wasted - is_in_text);
    }
    return *best;
}

static double weigh_header(const struct figures *figures, const int *at, Reading *r)
{
    double known[MAX_FIGURES + 1][MAX_COLUMNS + 1];

    if (figures->header->count == 0)
        return 0;
    for (int figure = 0; figure <= figures->count; figure++)
        for (int column = 0; column <= figures->header->count; column++)
            known[figure][column] = NAN;

    double cost = fill_columns(figures, at, 0, 0, known);

    r->fits_header = cost >= -1;
    return MAX(5 + cost, isinf(cost) ? -1 : 0);
}

static const Cell *cell_for(const struct figures *figures, int at)
{
    return at == NONE ? NULL : figures->all[at].cell;
}

/* Scores one choice of quantity, rate and amount, leaving out the header, which is slow. */
static Reading weigh(const struct figures *figures, const int *at)
{
    Reading r = {cell_for(figures, at[QUANTITY]), cell_for(figures, at[RATE]),
                 cell_for(figures, at[AMOUNT])};

    for (enum role role = QUANTITY; role < ROLES; role++) {
        int place = at[role] < figures->leading ? at[role] + 1 : 4 + figures->count - at[role];

        r.shape = r.shape * 16 + place;
        r.merit += at[role] == NONE ? 0 : figures->all[at[role]].merit[role];
    }
    r.is_marked = r.quantity && figures->all[at[QUANTITY]].is_marked;
    r.merit += weigh_arithmetic(figures, at, &r);
    r.merit += weigh_order(figures, at, &r);
    /* In "1  Mouse  17" the 1 may only number the row. */
    if (at[QUANTITY] == 0 && figures->leading > 0 && r.quantity && r.quantity->value == 1 &&
        !r.is_marked && !r.agrees && !figures->has_cents && !figures->header->count)
        r.merit -= 3;
    return r;
}

static bool is_assignment(const struct figures *figures, const int *at)
{
    for (enum role role = QUANTITY; role < ROLES; role++)
        if (at[role] != NONE &&
            (figures->all[at[role]].cell->is_percent || at[role] == at[(role + 1) % ROLES]))
            return false;
    return true;
}

static int by_merit(const void *a, const void *b)
{
    double lead = ((const Reading *)b)->merit - ((const Reading *)a)->merit;

    return (lead > 0) - (lead < 0);
}

void readings_sort(GArray *readings)
{
    g_array_sort(readings, by_merit);
}

static void reading_clear(void *reading)
{
    g_free(((Reading *)reading)->description);
}

GArray *readings_of(const Line *line, const struct header *header, bool is_numbered)
{
    struct figures figures = {line, header};
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    double best = -INFINITY;
    int at[ROLES];

    g_array_set_clear_func(readings, reading_clear);
    collect_figures(&figures, is_numbered);
    for (at[AMOUNT] = figures.count - 1; at[AMOUNT] >= NONE && figures.count > 0; at[AMOUNT]--)
        for (at[RATE] = figures.count - 1; at[RATE] >= NONE; at[RATE]--)
            for (at[QUANTITY] = figures.count - 1; at[QUANTITY] >= NONE; at[QUANTITY]--) {
                if (!is_assignment(&figures, at))
                    continue;

                Reading reading = weigh(&figures, at);

                if (reading.merit + 5 < best - MAX_LAG)
                    continue;
                reading.merit += weigh_header(&figures, at, &reading);
                best = MAX(best, reading.merit);
                g_array_append_val(readings, reading);
            }
    readings_sort(readings);
    for (size_t i = 0; i < readings->len; i++)
        if (i == MAX_READINGS || reading_at(readings, i)->merit < best - MAX_LAG)
            g_array_set_size(readings, i);
    return readings;
}

double reading_sum(const Reading *r)
{
    if (r->amount)
        return r->quantity && r->quantity->value < 0 ? -fabs(r->amount->value) : r->amount->value;
    return r->quantity && r->rate ? round(r->quantity->value * r->rate->value * 100) / 100 : 0;
}
