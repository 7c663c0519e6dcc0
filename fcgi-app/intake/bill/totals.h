/* The foot of a bill: which figure is the total, and what lies between it and the rows. */
#pragma once

#include "base/json.h"
#include "intake/bill/lines.h"

/* Sets total, subtotal, extras and is_confirmed on a bill that has its rows. */
void totals_read(const GArray *lines, bool is_scanned, json_object *bill);
