/* What a line of a bill is for, going by its words. */
#pragma once

#include "intake/bill/lines.h"

/* Sets line->label, line->label_leads and line->is_final. */
void label_line(Line *line);

/* Where the line first names a column of this kind, or -1. */
enum column {
    COLUMN_ITEM,
    COLUMN_QUANTITY,
    COLUMN_RATE,
    COLUMN_AMOUNT,
};
int label_find_column(const Line *line, enum column column);
