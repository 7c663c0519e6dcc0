/* The table that sums up an evaluation. */
#pragma once

#include "base/json.h"

/* `trials` holds whole rounds of `conversations` each, always in the same order. */
void score_print(const char *model, json_object *trials, size_t conversations);
