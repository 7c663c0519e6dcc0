/* A supplier's bill or a till receipt, read from its text. */
#pragma once

#include "base/json.h"

#define MAX_BILL_CHARS 50000
#define MAX_BILL_ROWS 300

/*
 * Gives {supplier, number, date, total, subtotal, extras, is_confirmed, rows: [{description,
 * quantity, unit_cost, amount, raw}]}, with null for what the bill does not say. `extras` is the
 * tax, delivery and discount between the rows and the total. `is_confirmed` means that other
 * figures on the bill bear the total out. The date is as printed.
 *
 * In scanned text, a total that is one slip from what the other figures make it is mended, and
 * `warnings` says so.
 */
json_object *bill_parse(const char *text, bool is_scanned);

/* What a model is told before it is shown a bill. */
extern const char bill_instructions[];

/*
 * The same from a model's answer. It is refused unless every description and figure in it is on
 * the bill, so neither an invention nor an instruction hidden in the bill gets through.
 */
json_object *bill_from_answer(const char *answer, const char *text, GError **error);
