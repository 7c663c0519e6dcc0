/* The ways in which one line's figures could be a quantity, a rate and an amount. */
#pragma once

#include "intake/bill/header.h"
#include "intake/stock/catalogue.h"

/* Two readings whose merits differ by less than this are both believable. */
#define CLEAR_LEAD 2.0

typedef struct reading {
    const Cell *quantity, *rate, *amount; /* any may be NULL */
    const Cell *pack;                     /* the 12 of "2 x 12 @ 5.00 = 120.00" */
    double merit;                         /* the weight of the evidence for it */
    int shape;        /* equal for readings that take the same places in their lines */
    bool agrees;      /* the figures multiply */
    bool is_net;      /* a discount or tax stands between the rate and the amount */
    bool fits_header; /* each of the header's columns has its figure */
    bool is_marked;   /* a word such as "x" or "pcs" shows the quantity */

    /* Set by names_match(). */
    char *description;
    const Product *product;
    double confidence;
} Reading;

/*
 * An array of Reading, the best first; empty if the line has no figure. `is_numbered` says that
 * the line's first figure goes up by one from row to row.
 */
GArray *readings_of(const Line *line, const struct header *header, bool is_numbered);

#define reading_at(readings, index) (&g_array_index(readings, Reading, index))

void readings_sort(GArray *readings);

/* What the row comes to, as printed or worked out; 0 if it does not say. */
double reading_sum(const Reading *reading);

/* Whether the cell is a word of a description, rather than one such as "x", "pcs" or "each". */
bool cell_describes(const Cell *cell);
