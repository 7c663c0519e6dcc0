/* The goods on a bill. Arithmetic picks the columns; the header settles what it cannot. */
#pragma once

#include "base/json.h"
#include "intake/bill/lines.h"

/*
 * [{description, quantity, unit_cost, amount, raw}]. A row whose quantity might be the end of its
 * name ("TabPro 12  480.00") also has that reading, as `otherwise`. Marks the lines it took as
 * is_row.
 */
json_object *rows_read(GArray *lines);
