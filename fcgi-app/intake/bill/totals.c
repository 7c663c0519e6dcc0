#include "intake/bill/totals.h"

#include <math.h>

#define MAX_ENTRIES 64
#define MAX_EXTRAS 8

struct entry {
    enum label label;
    double value;
    bool is_final, has_cents;
    bool is_late; /* below the payment, or in the tax table */
};

struct foot {
    struct entry entries[MAX_ENTRIES];
    size_t count;
    double extras[MAX_EXTRAS]; /* signed */
    size_t extra_count;
    double goods; /* the sum of the rows */
    bool has_cents;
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
        foot->extras[foot->extra_count++] = entry->label == LABEL_DISCOUNT ? -fabs(entry->value) : entry->value;
}

static void collect(const GArray *lines, struct foot *foot)
{
    bool is_late = false, has_sum = false;

    for (size_t i = 0; i < lines->len && foot->count < MAX_ENTRIES; i++) {
        const Line *line = line_at(lines, i);
        const Cell *figure = line->label >= LABEL_SUBTOTAL ? figure_for(lines, i) : NULL;

        is_late |= has_sum && line->label == LABEL_TAX_TABLE;
        /* "VAT no. 204817" is no sum of money. */
        if (!figure || (line->label == LABEL_TAX && !figure->has_cents && !has_sum && foot->has_cents))
            continue;

        struct entry entry = {line->label, figure->value, line->is_final, figure->has_cents, is_late};

        /* Some tills call the rounded total "Rounding". */
        if (entry.label == LABEL_ROUNDING && entry.value >= 1)
            entry.label = LABEL_TOTAL;
        if (entry.label == LABEL_TOTAL && entry.is_final && fabs(entry.value) < 0.1)
            entry.label = LABEL_ROUNDING;
        if (entry.label >= LABEL_PAID)
            entry.value = fabs(entry.value);
        note_extra(foot, &entry);
        foot->entries[foot->count++] = entry;
        foot->has_cents |= entry.has_cents;
        is_late |= has_sum && entry.label >= LABEL_PAID;
        has_sum |= entry.label == LABEL_TOTAL || (entry.label == LABEL_SUBTOTAL && line->is_final);
    }
}

/* Tax may be inside the prices or on top of them, so any choice of the extras may be the one. */
static bool bridges(const struct foot *foot, double from, double to, double *extras)
{
    for (unsigned choice = 0; choice < 1u << foot->extra_count; choice++) {
        *extras = 0;
        for (size_t i = 0; i < foot->extra_count; i++)
            *extras += choice >> i & 1 ? foot->extras[i] : 0;
        if (same_money(from + *extras, to))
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

static bool follows_from_above(const struct foot *foot, const struct entry *total)
{
    double extras;

    for (const struct entry *above = foot->entries; above < total; above++)
        if ((above->label == LABEL_SUBTOTAL || above->label == LABEL_TOTAL) &&
            bridges(foot, above->value, total->value, &extras))
            return true;
    return bridges(foot, foot->goods, total->value, &extras);
}

/* Among equals the later total wins, since rounding and tax come between the two. */
static int merit(const struct foot *foot, const struct entry *entry)
{
    bool is_paid = was_paid(foot, entry->value);

    if (entry->value <= 0 || (entry->label != LABEL_TOTAL && entry->label != LABEL_SUBTOTAL))
        return 0;
    if (entry->label == LABEL_SUBTOTAL)
        return is_paid ? 10 : foot->extra_count == 0 && first_of(foot, LABEL_PAID);
    return 9 + 4 * (is_paid && !(entry->is_late && !first_of(foot, LABEL_CHANGE))) +
           2 * follows_from_above(foot, entry) - 4 * entry->is_late -
           4 * (foot->has_cents && !entry->has_cents);
}

static bool find_total(const struct foot *foot, double *total, bool *is_confirmed)
{
    const struct entry *best = NULL, *paid = first_of(foot, LABEL_PAID), *change = first_of(foot, LABEL_CHANGE);
    int most = 1;

    for (const struct entry *entry = foot->entries; entry < foot->entries + foot->count; entry++)
        if (merit(foot, entry) >= most)
            most = merit(foot, best = entry);
    if (best) {
        *total = best->value;
        *is_confirmed = was_paid(foot, best->value) || follows_from_above(foot, best);
    } else if (paid && change && paid->has_cents && paid->value > change->value) {
        *total = round((paid->value - change->value) * 100) / 100;
    }
    return *total > 0;
}

void totals_read(const GArray *lines, json_object *bill)
{
    struct foot foot = {0};
    double total = 0, extras = 0;
    bool is_confirmed = false;

    JSON_FOREACH (row, json_get(bill, "rows"))
        foot.goods += json_get_double(row, "amount");
    for (size_t i = 0; i < lines->len; i++)
        if (line_at(lines, i)->is_row && last_figure(line_at(lines, i)))
            foot.has_cents |= last_figure(line_at(lines, i))->has_cents;
    collect(lines, &foot);

    const struct entry *subtotal = first_of(&foot, LABEL_SUBTOTAL);

    json_set(bill, "total", NULL);
    json_set(bill, "subtotal", NULL);
    if (subtotal)
        json_set_double(bill, "subtotal", subtotal->value);
    if (find_total(&foot, &total, &is_confirmed))
        json_set_double(bill, "total", total);
    /* If nothing bridges the gap, the last choice tried stands: all of the extras. */
    if (!bridges(&foot, foot.goods, total, &extras) && subtotal)
        bridges(&foot, subtotal->value, total, &extras);
    json_set_double(bill, "extras", round(extras * 100) / 100);
    json_set_bool(bill, "is_confirmed", is_confirmed);
}
