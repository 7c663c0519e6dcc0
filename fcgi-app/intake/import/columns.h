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

/*
 * Refuses a match that would load nonsense: a choice that names no column or no field, a file of
 * another kind, or one of which next to nothing is understood. `found` lists {name, field}.
 */
bool columns_check(const struct import_kind *kind, json_object *chosen, json_object *found,
                   GError **error);
