#include "intake/bill/totals.h"

#include <math.h>

#define MAX_ENTRIES 64
#define MAX_EXTRAS 8

struct entry {
    enum label label;
    double value;
    bool is_final, has_cents;
    bool is_late;      /* below the payment, or in the tax table */
    bool is_section;   /* it sums only some of the rows */
    bool follows_rows; /* it is the first sum below some rows */
    const Line *line;
};

struct foot {
    struct entry entries[MAX_ENTRIES];
    size_t count;
    double extras[MAX_EXTRAS]; /* signed */
    size_t extra_count;
    double goods; /* the sum of the rows */
    bool has_cents, has_sections;
    const Line *end;
};

static const Cell *last_figure(const Line *line)
{
    const Cell *whole = NULL;

    for (size_t i = line->cells->len; i-- > 0;) {
        const Cell *cell = cell_at(line, i);

        if (!cell->is_figure || cell->is_percent || cell->is_code)
            continue;
        if (cell->has_cents)
            return cell;
        whole = whole ?: cell;
    }
    return whole;
}

/* The figure is on the label's line, or alone on the next. */
static const Cell *figure_for(const GArray *lines, size_t i)
{
    const Line *next = i + 1 < lines->len ? line_at(lines, i + 1) : NULL;
    const Cell *figure = last_figure(line_at(lines, i));

    if (!figure && next && next->label == LABEL_NONE && !next->is_row && next->cells->len <= 2)
        return last_figure(next);
    return figure;
}

static void note_extra(struct foot *foot, const struct entry *entry)
{
    bool is_extra = entry->label >= LABEL_TAX && entry->label <= LABEL_ROUNDING;

    if (is_extra && !entry->is_late && entry->value != 0 && foot->extra_count < MAX_EXTRAS)
        foot->extras[foot->extra_count++] =
            entry->label == LABEL_DISCOUNT ? -fabs(entry->value) : entry->value;
}

static bool has_near(const struct foot *foot, double value)
{
    for (size_t i = 0; i < foot->count; i++)
        if (fabs(foot->entries[i].value - value) < 1 && foot->entries[i].label <= LABEL_TOTAL)
            return true;
    return false;
}

static bool is_sum(const struct entry *entry)
{
    return entry->label == LABEL_TOTAL || entry->label == LABEL_SUBTOTAL;
}

/* A sum with more rows below it is that of a section, and so is any later sum that repeats it. */
static void close_section(struct foot *foot, const Line *first_row)
{
    for (struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++) {
        entry->is_section = is_sum(entry) && entry->line > first_row;
        foot->has_sections |= entry->is_section;
    }
}

static bool repeats_section(const struct foot *foot, const struct entry *entry)
{
    for (const struct entry *above = foot->entries; above < foot->entries + foot->count; above++)
        if (above->is_section && is_sum(entry) && !entry->line->is_payable &&
            same_money(above->value, entry->value))
            return true;
    return false;
}

static void collect(const GArray *lines, struct foot *foot)
{
    bool is_late = false, has_sum = false, is_open = false;
    const Line *first_row = NULL;

    for (size_t i = 0; i < lines->len && foot->count < MAX_ENTRIES; i++) {
        const Line *line = line_at(lines, i);
        const Cell *figure = line->label >= LABEL_SUBTOTAL ? figure_for(lines, i) : NULL;

        if (line->is_row && first_row && !is_late) {
            close_section(foot, first_row);
            has_sum = false;
        }
        first_row = first_row ?: line->is_row ? line : NULL;
        is_open |= line->is_row;
        foot->has_cents |= line->is_row && line_has_money(line);
        is_late |= has_sum && line->label == LABEL_TAX_TABLE;
        /* "VAT no. 204817" is no sum of money. */
        if (!figure ||
            (line->label == LABEL_TAX && !figure->has_cents && !has_sum && foot->has_cents))
            continue;

        struct entry entry = {line->label,       figure->value, line->is_final,
                              figure->has_cents, is_late,       .line = line};

        /* Some tills call the rounded total "Rounding". */
        if (entry.label == LABEL_ROUNDING && entry.value >= 1 && entry.has_cents &&
            has_near(foot, entry.value))
            entry.label = LABEL_TOTAL;
        if (entry.label == LABEL_TOTAL && entry.is_final && fabs(entry.value) < 0.1)
            entry.label = LABEL_ROUNDING;
        if (entry.label >= LABEL_PAID)
            entry.value = fabs(entry.value);
        entry.follows_rows = is_open && is_sum(&entry);
        entry.is_section = !entry.follows_rows && repeats_section(foot, &entry);
        is_open &= !is_sum(&entry);
        note_extra(foot, &entry);
        foot->entries[foot->count++] = entry;
        foot->has_cents |= entry.has_cents;
        is_late |= has_sum && entry.label >= LABEL_PAID;
        has_sum |= entry.label == LABEL_TOTAL || (entry.label == LABEL_SUBTOTAL && line->is_final);
    }
}

static double sum_of_extras(const struct foot *foot, unsigned choice)
{
    double sum = 0;

    for (size_t i = 0; i < foot->extra_count; i++)
        sum += choice >> i & 1 ? foot->extras[i] : 0;
    return sum;
}

/* Whether some of the extras add up to the difference. Tax may be in the prices already. */
static bool bridges(const struct foot *foot, double from, double to, double slack, double *extras)
{
    for (unsigned choice = 0; choice < 1u << foot->extra_count; choice++) {
        *extras = sum_of_extras(foot, choice);
        if (fabs(from + *extras - to) < slack)
            return true;
    }
    return false;
}

static const struct entry *first_of(const struct foot *foot, enum label label)
{
    for (size_t i = 0; i < foot->count; i++)
        if (foot->entries[i].label == label)
            return &foot->entries[i];
    return NULL;
}

static bool was_paid(const struct foot *foot, double value)
{
    const struct entry *change = first_of(foot, LABEL_CHANGE);

    for (size_t i = 0; i < foot->count; i++)
        if (foot->entries[i].label == LABEL_PAID &&
            fabs(foot->entries[i].value - (change ? change->value : 0) - value) < 0.005)
            return true;
    return false;
}

static double sum_of_sections(const struct foot *foot)
{
    double sum = 0;

    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (entry->is_section && entry->follows_rows)
            sum += entry->value;
    return sum;
}

/* The total of a bill in sections follows from all of them, never from the last alone. */
static bool follows_from_above(const struct foot *foot, const struct entry *total)
{
    double extras, sections = sum_of_sections(foot);

    for (const struct entry *above = foot->entries; above < total; above++) {
        if (!is_sum(above) || above->is_section)
            continue;
        if (bridges(foot, above->value + sections, total->value, 0.005, &extras) ||
            (above->value > sections && !above->follows_rows && foot->has_sections &&
             bridges(foot, above->value, total->value, 0.005, &extras) && total->line->is_payable))
            return true;
    }
    return bridges(foot, foot->goods, total->value, 0.005, &extras);
}

static bool is_rounded_below(const struct foot *foot, const struct entry *total)
{
    for (const struct entry *below = total + 1; below < foot->entries + foot->count; below++)
        if (below->label == LABEL_ROUNDING)
            return true;
    return false;
}

/* Among equals the later total wins, since rounding and tax come between the two. */
static int merit(const struct foot *foot, const struct entry *entry)
{
    bool is_paid = was_paid(foot, entry->value);

    /* A total can be negative, but is believed only if the other figures confirm it. */
    if (!is_sum(entry) || entry->is_section || entry->value == 0 ||
        (entry->value < 0 && !(entry->line->is_payable && follows_from_above(foot, entry))))
        return 0;
    if (entry->label == LABEL_SUBTOTAL)
        return is_paid ? 10 : foot->extra_count == 0 && first_of(foot, LABEL_PAID);
    return 9 + 4 * (is_paid && !(entry->is_late && !first_of(foot, LABEL_CHANGE))) +
           2 * (entry->line->is_payable && !is_rounded_below(foot, entry)) +
           2 * follows_from_above(foot, entry) - 4 * entry->is_late -
           4 * (foot->has_cents && !entry->has_cents && !follows_from_above(foot, entry));
}

static double to_cents(double value)
{
    return round(value * 100) / 100;
}

/* Cash is rounded to five cents. */
static bool is_round(double value)
{
    return llround(value * 100) % 5 == 0;
}

/* What was handed over less the change; without a line for change, only if the rows agree. */
static double net_payment(const struct foot *foot)
{
    const struct entry *paid = first_of(foot, LABEL_PAID), *change = first_of(foot, LABEL_CHANGE);

    if (!paid || !paid->has_cents || (!change && !same_money(paid->value, foot->goods)))
        return 0;
    return to_cents(MAX(paid->value - (change ? change->value : 0), 0));
}

/* The rounded total is often in large print, which is the first thing a scanner loses. */
static double after_rounding(const struct foot *foot, const struct entry *total)
{
    const struct entry *next = total + 1;

    if (next == foot->entries + foot->count || next->label != LABEL_ROUNDING ||
        was_paid(foot, total->value) || is_round(total->value))
        return total->value;
    return fabs(next->value) < 0.05 && next->value != 0 ? round(total->value * 20) / 20
                                                        : total->value;
}

static struct totals find_total(const struct foot *foot)
{
    const struct entry *best = NULL;
    int most = 1;

    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (merit(foot, entry) >= most)
            most = merit(foot, best = entry);
    if (!best)
        return (struct totals){net_payment(foot),
                               .is_confirmed =
                                   foot->goods > 0 && same_money(net_payment(foot), foot->goods)};

    double total = after_rounding(foot, best);

    return (struct totals){total, .line = best->line,
                           .is_confirmed = was_paid(foot, total) || follows_from_above(foot, best)};
}

/* Whether a scanner might read one as the other, by losing the point or mistaking one digit. */
static bool could_be_misread(double printed, double read)
{
    long long a = llround(printed * 100), b = llround(read * 100);
    int differences = 0;

    if (a * 100 == b)
        return true;
    for (; a > 0 && b > 0; a /= 10, b /= 10)
        differences += a % 10 != b % 10;
    return a == b && differences == 1;
}

/* The total that the other figures give, if the printed one looks like a misreading of it. */
static double mend_total(const struct foot *foot, double read)
{
    if (could_be_misread(net_payment(foot), read))
        return net_payment(foot);
    for (const struct entry *above = foot->entries; above < foot->entries + foot->count; above++) {
        for (unsigned choice = 1u << foot->extra_count;
             above->label == LABEL_SUBTOTAL && !above->is_section && choice-- > 0;) {
            double sum =
                to_cents(above->value + sum_of_sections(foot) + sum_of_extras(foot, choice));
            bool is_whole_sum = choice + 1 == 1u << foot->extra_count && choice > 0;
            bool is_rounded = first_of(foot, LABEL_ROUNDING) && is_round(sum) && !is_round(read);

            if (could_be_misread(sum, read) &&
                (is_whole_sum || is_rounded || read > sum * 50 || was_paid(foot, sum)))
                return sum;
        }
    }
    return could_be_misread(foot->goods, read) && read > foot->goods * 50 ? to_cents(foot->goods)
                                                                          : read;
}

/* Whether the total covers only the last section, as it may if the real one is unreadable. */
static bool is_of_last_section(const struct foot *foot, const struct totals *totals)
{
    double extras;

    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (entry->follows_rows && !entry->is_section && entry->line < totals->line)
            return foot->has_sections && !totals->line->is_payable &&
                   bridges(foot, entry->value, totals->total, 0.005, &extras);
    return false;
}

static bool is_stated_above(const struct foot *foot, const Line *total, double value)
{
    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (entry->line <= total && fabs(entry->value - value) < 0.005)
            return true;
    return false;
}

/*
 * Below the total, and above the payment and the tax table, all money should be accounted for. A
 * line that is not may be the real total with its label or its figure spoilt.
 */
static const Line *find_rival(const struct foot *foot, const struct totals *totals, bool is_scanned)
{
    if (!totals->line || was_paid(foot, totals->total))
        return NULL;
    for (const Line *line = totals->line + 1; line < foot->end; line++) {
        const Cell *figure = last_figure(line);
        bool is_money =
            figure && (figure->has_cents || (!foot->has_cents && line->label != LABEL_NONE));
        bool is_new = is_money && figure->value != 0 &&
                      !is_stated_above(foot, totals->line, figure->value) &&
                      !same_money(figure->value, totals->total);

        if (line->label == LABEL_TAX_TABLE || (line->label >= LABEL_PAID && !is_scanned))
            break;
        if (line->label >= LABEL_PAID && is_money)
            return (first_of(foot, LABEL_CHANGE) ? net_payment(foot) > 0
                                                 : could_be_misread(totals->total, figure->value))
                       ? line
                       : NULL;
        if (line->label == LABEL_TOTAL
                ? is_new || (is_scanned && !is_money)
                : is_new && line->label != LABEL_TAX && line->label != LABEL_DETAILS &&
                      (is_scanned || line->cells->len <= 6))
            return line;
    }
    return NULL;
}

Foot *foot_read(const GArray *lines)
{
    Foot *foot = g_new0(Foot, 1);

    foot->end = lines->len ? line_at(lines, 0) + lines->len : NULL;
    collect(lines, foot);
    return foot;
}

bool foot_bears_out(const Foot *foot, double goods)
{
    double extras;

    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (is_sum(entry) && !entry->is_section && goods != 0 &&
            (same_money(entry->value, goods) ||
             (entry->label == LABEL_TOTAL && bridges(foot, goods, entry->value, 0.015, &extras))))
            return true;
    return false;
}

struct totals foot_totals(const Foot *stated, double goods, bool is_scanned)
{
    struct foot foot = *stated;

    foot.goods = goods;

    const struct entry *subtotal = foot.has_sections ? NULL : first_of(&foot, LABEL_SUBTOTAL);
    struct totals totals = find_total(&foot);

    /* A third decimal in a scan is a tax code or a smudge. */
    if (is_scanned && totals.total > 0)
        totals.total = floor(totals.total * 100 + 1e-6) / 100;
    totals.read = totals.total;
    if (is_scanned && !totals.is_confirmed && totals.line && is_of_last_section(&foot, &totals))
        totals.total = to_cents(totals.total + sum_of_sections(&foot));
    else if (is_scanned && !totals.is_confirmed && totals.total > 0)
        totals.total = mend_total(&foot, totals.read);
    /* The line of the rounding was lost, but the payment shows it. */
    if (is_scanned && !is_round(totals.total) && was_paid(&foot, round(totals.total * 20) / 20))
        totals.total = round(totals.total * 20) / 20;
    totals.subtotal = subtotal ? subtotal->value : 0;
    totals.rival = find_rival(&foot, &totals, is_scanned);

    /* If nothing bridges the gap, the last choice tried stands: all of the extras. */
    if (!bridges(&foot, goods, totals.total, 0.015, &totals.extras) && subtotal)
        bridges(&foot, subtotal->value, totals.total, 0.015, &totals.extras);
    totals.extras = to_cents(totals.extras);
    return totals;
}
