/* Which lines of a bill are goods, and which reading of them the evidence supports. */
#pragma once

#include "intake/bill/row.h"

#define MAX_BILL_ROWS 300

typedef struct table {
    GArray *rows;       /* of Row; one more than MAX_BILL_ROWS if there are too many */
    GPtrArray *headers; /* that the rows point to */
} Table;

/* Marks the lines that it takes. `shop` may be NULL. */
Table *table_read(GArray *lines, const struct bill_shop *shop);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
