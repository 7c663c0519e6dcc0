/* A supplier's bill, credit note, delivery note or till receipt, read from its text. */
#pragma once

#include "intake/bill/table.h"

#define MAX_BILL_CHARS 50000

/*
 * Gives the fields of head.h, the `rows` of rows.h, and {total, subtotal, extras, is_confirmed,
 * is_mended, is_scanned, warnings}, with null for what the bill does not say. `is_confirmed` means
 * that other figures on the bill bear the total out. Without a `shop`, no row is matched to a
 * product.
 */
json_object *bill_parse(const char *text, bool is_scanned, const struct bill_shop *shop);

/* Whether these rows and the bill's extras make its total. */
bool bill_adds_up(json_object *bill, json_object *rows);
