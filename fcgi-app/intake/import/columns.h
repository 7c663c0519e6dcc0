/* Decides which column of a file holds which field. */
#pragma once

#include "base/json.h"
#include "intake/import/kind.h"

/* A name reduced to its lower-case letters and digits, less any remark in brackets. */
char *column_key(const char *name);

/*
 * Sets column_of[field] to a position in `names`, or to -1, and returns how many fields found a
 * column. `chosen` is the user's own {"column": "field"}; an empty field leaves the column out.
 */
int columns_match(const struct import_kind *kind, json_object *chosen, const char *const *names,
                  int count, int column_of[IMPORT_MAX_FIELDS]);
