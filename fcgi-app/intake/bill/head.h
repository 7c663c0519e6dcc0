/* What a bill says of itself. */
#pragma once

#include "base/json.h"
#include "intake/bill/lines.h"

/*
 * Sets supplier, number, date, paper and order_number, each null if the bill does not say. The date
 * is as printed, and `days` lists what it may mean, as ISO dates. `paper` is "credit note",
 * "delivery note" or "quotation"; it is null for an invoice or a receipt.
 */
void head_read(const char *text, const GArray *lines, json_object *bill);

/* The `paper` alone, which is known before the rows are. */
const char *head_paper(const GArray *lines);

/* Sets one of those fields, cut to a length that the database takes. */
void head_set(json_object *bill, const char *key, const char *text);
