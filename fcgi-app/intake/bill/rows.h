/* The rows of a bill as the rest of the program wants them. */
#pragma once

#include "intake/bill/table.h"

/*
 * [{description, raw, product_id, confidence, op, cause, quantity, unit_cost, amount, reason,
 * doubt}], without the rows of which nothing came. Quantity and cost are in the product's own unit,
 * and `reason` says how they were converted. `doubt` says what the evidence left open.
 * Tax that the bill adds within its rows is taken out of them, and added to `tax`.
 */
json_object *rows_json(const Table *table, bool is_credit, bool is_scanned, double *tax);
