/*
 * The rows of a table are mostly laid out alike. So each shape that some row may have is tried on
 * the whole table, and the table that the bill's own sums bear out gains the most.
 */
#include "intake/bill/choice.h"

#include <math.h>

#include "intake/bill/totals.h"

#define ALIKE 2.0   /* what a row gains by having the table's shape */
#define ADDS_UP 6.0 /* what each row gains if the table adds up */
#define MOST_SUPPORT 3.0
#define NO_SHAPE (-1)

static const Reading *with_shape(const Row *row, int shape)
{
    for (size_t i = 0; i < row->readings->len; i++)
        if (reading_at(row->readings, i)->shape == shape)
            return reading_at(row->readings, i);
    return NULL;
}

static int count_roles(const Reading *r)
{
    return (r->quantity != NULL) + (r->rate != NULL) + (r->amount != NULL);
}

/* Matching the other rows' shape may neither break a row's arithmetic nor hide an error in it. */
static const Reading *follow(const Row *row, int shape, double most_lag)
{
    const Reading *best = reading_at(row->readings, 0), *alike = with_shape(row, shape);

    return alike && best->merit - alike->merit <= most_lag && (alike->agrees || !best->agrees) &&
                   count_roles(alike) >= count_roles(best)
               ? alike
               : best;
}

struct trial {
    int shape;
    double most_lag; /* how much worse than its best a row may be read to have the shape */
    double merit;
    bool adds_up;
};

static struct trial try_shape(const GArray *rows, const Foot *foot, int shape, double most_lag)
{
    struct trial trial = {shape, most_lag};
    double goods = 0;

    for (size_t i = 0; i < rows->len; i++) {
        const Reading *r = follow(row_at(rows, i), shape, most_lag);

        trial.merit += r->merit + (r->shape == shape && rows->len > 1 ? ALIKE : 0);
        goods += reading_sum(r);
    }
    trial.adds_up = foot_bears_out(foot, goods);
    trial.merit += trial.adds_up ? ADDS_UP * (rows->len + 1) : 0;
    return trial;
}

static struct trial find_best(const GArray *rows, const Foot *foot)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    struct trial best = try_shape(rows, foot, NO_SHAPE, 0);

    for (size_t i = 0; i < rows->len; i++)
        for (size_t j = 0; j < row_at(rows, i)->readings->len; j++) {
            int shape = reading_at(row_at(rows, i)->readings, j)->shape;

            if (!g_hash_table_add(tried, GINT_TO_POINTER(shape)))
                continue;

            struct trial loose = try_shape(rows, foot, shape, ALIKE);
            struct trial strict = try_shape(rows, foot, shape, INFINITY);

            if (loose.merit > best.merit)
                best = loose;
            if (strict.merit > best.merit)
                best = strict;
        }
    return best;
}

/* How much the other rows prefer the chosen shape to the rival's. */
static double support(const GArray *rows, const Row *row, const Reading *rival)
{
    double sum = 0;

    for (const Row *other = row_at(rows, 0); other < row_at(rows, 0) + rows->len; other++) {
        const Reading *theirs = with_shape(other, rival->shape);

        if (other != row && other->chosen->shape == row->chosen->shape)
            sum += theirs ? other->chosen->merit - theirs->merit : MOST_SUPPORT;
    }
    return CLAMP(sum, 0, MOST_SUPPORT);
}

static double count_of(const Reading *r)
{
    return r->quantity ? r->quantity->value * (r->pack ? r->pack->value : 1) : 0;
}

static const Reading *find_rival(const GArray *rows, const Row *row, bool adds_up)
{
    const Reading *chosen = row->chosen;

    for (size_t i = 0; i < row->readings->len && chosen->quantity; i++) {
        const Reading *r = reading_at(row->readings, i);
        bool same_sum = same_money(reading_sum(r), reading_sum(chosen));

        if ((count_of(r) == count_of(chosen) &&
             (same_sum || chosen->agrees || count_roles(r) < count_roles(chosen))) ||
            (adds_up && !same_sum))
            continue;
        /* The other rows may settle a tie, but not outvote what the row itself shows. */
        if (chosen->merit + support(rows, row, r) - r->merit < CLEAR_LEAD ||
            r->merit > chosen->merit + 1)
            return r;
    }
    return NULL;
}

void choice_make(GArray *rows, const GArray *lines)
{
    g_autofree Foot *foot = foot_read(lines);
    struct trial best = find_best(rows, foot);

    for (size_t i = 0; i < rows->len; i++)
        row_at(rows, i)->chosen = follow(row_at(rows, i), best.shape, best.most_lag);
    for (size_t i = 0; i < rows->len; i++)
        row_at(rows, i)->rival = find_rival(rows, row_at(rows, i), best.adds_up);
}
