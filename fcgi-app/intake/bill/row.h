/* Which figures of a line are its quantity, rate and amount. */
#pragma once

#include "intake/bill/labels.h"

#define MAX_FIGURES 8

struct layout {
    bool has_header, has_rate, has_amount;
    bool quantity_leads, quantity_trails, rate_first;
    bool is_numbered;               /* another column comes before a leading quantity */
    int bars;                       /* of a header that has each name between bars, or 0 */
    int columns[COLUMN_AMOUNT + 1]; /* where each is in such a header, or -1 */
};

struct row {
    const Line *line;
    const Cell *quantity, *rate, *amount;
    const Cell *lead;                 /* a number before the description */
    const Cell *figures[MAX_FIGURES]; /* those after it, left to right */
    int count;
    const Cell *name, *name_end; /* the description, where a column of its own holds it */
    bool agrees, is_net; /* `is_net`: a discount or tax stands between the rate and the amount */
};

struct layout layout_read(const Line *header);

/* Fills in a row that has only its `line`. False if the line is not one of goods. */
bool row_read(struct row *row, const struct layout *layout);

/* Whether there is a cell, and it is a figure above zero that is no percentage. */
bool is_positive(const Cell *cell);
