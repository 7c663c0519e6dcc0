/* Which sheet of a workbook is imported. */
#pragma once

#include <stdio.h>

#include "intake/import/reader.h"

/*
 * The sheet as CSV, in a temporary file: the one that the options name, or the only one with the
 * kind's columns, or the one named after the kind. Adds "sheets" to `findings` if there are
 * several.
 */
FILE *sheet_extract(int fd, const struct import_kind *kind, const struct import_options *options,
                    json_object *findings, GError **error);
