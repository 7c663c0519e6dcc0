/* A bill as lines of words and figures, each line with what its label says it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct cell {
    char *text;
    bool is_figure;
    double value;
    bool has_cents; /* two or more decimals, or a currency sign */
    bool is_percent;
    bool is_code;      /* too long, or too padded with zeros, to be a quantity */
    bool after_times;  /* follows a lone "x" or "@" */
    bool opens_column; /* follows a bar or a tab */
    int column;        /* how many of those come before it */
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
    GArray *cells;
    int bars;
    enum label label;
    bool is_final;    /* "grand", "payable", "including tax" */
    bool label_leads; /* no other word comes before it */
    bool is_row;
} Line;

/* An array of Line, without the blank ones. */
GArray *lines_split(const char *text);

#define line_at(lines, index) (&g_array_index(lines, Line, index))
#define cell_at(line, index) (&g_array_index((line)->cells, Cell, index))

/* Whether the word is among those in a list such as "|qty|quantity|", in any letter case. */
bool is_listed(const char *word, const char *list);

/* Whether two sums of money differ by no more than rounding does. */
bool same_money(double a, double b);
