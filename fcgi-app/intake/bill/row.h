/* One row of goods while a bill is being read. */
#pragma once

#include "intake/bill/reading.h"

/* The shop's products, as far as a bill needs them. */
struct bill_shop {
    /* The products that a description might mean, for catalogue_new(); NULL for none. */
    json_object *(*shortlist)(const char *description, void *data);
    void *data;
};

typedef struct row {
    Line *line;
    const struct header *header;
    GArray *readings;
    bool is_numbered;
    char *above, *below; /* the lines of its description that hold no figures; may be NULL */

    json_object *shortlist;
    GPtrArray *catalogue;

    const Reading *chosen;
    const Reading *rival; /* another that the evidence does not rule out, or NULL */
} Row;

#define row_at(rows, index) (&g_array_index(rows, Row, index))
