/* A bill as lines of words and figures, each with its place on the page. */
#pragma once

#include <glib.h>

#include "text/units.h"

typedef struct cell {
    char *text;
    char *word; /* in lower case, without the punctuation around it */
    enum unit unit;

    bool is_figure;
    double value;
    bool has_sign;  /* of a currency */
    bool has_cents; /* two or more decimals, or a currency sign */
    bool is_percent;
    bool is_code; /* too long, or too padded with zeros, to be a quantity */

    int left, right;  /* in characters from the margin */
    int column;       /* how many bars or tabs come before it */
    bool opens_field; /* it follows the margin, a bar, a tab or a wide gap */
    bool is_glued;    /* to the cell before, as the "kg" of "2kg" is */
} Cell;

enum label {
    LABEL_NONE,
    LABEL_COLUMNS, /* "Qty  Description  Amount" */
    LABEL_DETAILS, /* a date, a telephone number, an account */
    LABEL_TAX_TABLE,
    LABEL_COUNT,
    LABEL_SUBTOTAL,
    LABEL_TOTAL,
    LABEL_TAX,
    LABEL_CHARGE,
    LABEL_DISCOUNT,
    LABEL_ROUNDING,
    LABEL_PAID,
    LABEL_CHANGE,
};

typedef struct line {
    char *text;
    GArray *cells; /* never empty */
    int bars;
    bool follows_blank;

    /* Set by labels_assign(). */
    enum label label;
    bool is_final;    /* "rounded", "including tax", or either of the next */
    bool is_payable;  /* "grand", "payable" */
    bool label_leads; /* no other word comes before the label */

    /* Set by table_read(). */
    bool is_row;
    bool is_name; /* it holds some of a row's description */
} Line;

/* An array of Line, without the blank ones. */
GArray *lines_split(const char *text);

#define line_at(lines, index) (&g_array_index(lines, Line, index))
#define cell_at(line, index) (&g_array_index((line)->cells, Cell, index))
#define line_end(line) (cell_at(line, 0) + (line)->cells->len)

/* Whether the cell is one of the space-separated words. */
bool cell_is(const Cell *cell, const char *words);

/* Whether the line has a figure that is written as money. */
bool line_has_money(const Line *line);

/* Whether two sums of money differ by no more than rounding does. */
bool same_money(double a, double b);
