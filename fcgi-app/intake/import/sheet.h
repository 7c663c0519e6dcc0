/* Which sheet of a workbook is imported. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "intake/import/kind.h"

/*
 * The sheet as CSV, in a temporary file: the one called `name`, or the only one with the kind's
 * columns (as mapped by `columns`), or the one named after the kind. Adds "sheets" to `findings` if
 * there are several.
 */
FILE *sheet_extract(int fd, const struct import_kind *kind, const char *name, json_object *columns,
                    json_object *findings, GError **error);
