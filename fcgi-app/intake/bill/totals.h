/* The foot of a bill: which figure is the total, and what lies between it and the rows. */
#pragma once

#include "intake/bill/lines.h"

typedef struct foot Foot;

/* Of lines whose rows are marked. The caller frees it with g_free(). */
Foot *foot_read(const GArray *lines);

/* Whether rows that come to this sum agree with a subtotal or a total. */
bool foot_bears_out(const Foot *foot, double goods);

struct totals {
    double total, subtotal; /* 0 if the bill states none */
    double extras;          /* the tax, delivery and discount between the rows and the total */
    double read;            /* the total as it was read, if it had to be mended */
    bool is_confirmed;      /* other figures on the bill bear the total out */
    const Line *line;       /* that the total is on, or NULL */
    const Line *rival;      /* a later line that may hold the real total, or NULL */
};

/* In a scan, a total that differs by one misread digit from the sum of the rest is corrected. */
struct totals foot_totals(const Foot *stated, double goods, bool is_scanned);
