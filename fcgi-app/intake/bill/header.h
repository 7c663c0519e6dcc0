/* The line that names a table's columns. */
#pragma once

#include "intake/bill/lines.h"

#define MAX_COLUMNS 24

/* Where one field holds several names, as "Qty / Ordered" on two lines does, the earliest counts.
 */
enum column_kind {
    COLUMN_OTHER,
    COLUMN_OTHER_COUNT, /* goods that did not come, or did not stay */
    COLUMN_FREE,
    COLUMN_DELIVERED,
    COLUMN_ORDERED,
    COLUMN_PACK,
    COLUMN_CODE,
    COLUMN_CASES,
    COLUMN_QUANTITY,
    COLUMN_INDEX,
    COLUMN_DISCOUNT,
    COLUMN_TAX,
    COLUMN_AMOUNT,
    COLUMN_RATE,
    COLUMN_ITEM,
    COLUMN_UNIT,
    COLUMN_UNKNOWN,
};

struct column {
    enum column_kind kind;
    int left, right, bars; /* as in a Cell */
};

struct header {
    struct column columns[MAX_COLUMNS];
    int count; /* 0 for a table without a header */
    int bars;
    bool is_aligned; /* for the caller to set: the figures stand under their columns' names */
};

/* False if the line is no header. */
bool header_read(const Line *line, struct header *header);

/* Takes in a line next to the header, if it holds the rest of the names. */
bool header_extend(struct header *header, const Line *line);

bool header_has(const struct header *header, enum column_kind kind);

/* The column that says how many came: one for goods delivered, before any other count. */
enum column_kind header_quantity(const struct header *header);

/* The column that a cell stands in, by its bars or its position; NULL if neither tells. */
const struct column *header_column_of(const struct header *header, const Line *line,
                                      const Cell *cell);
