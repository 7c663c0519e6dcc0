/* An Excel workbook (.xlsx): a zip of XML files, whose sheets are given as CSV. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct workbook Workbook;

/* Whether the file starts as a workbook of any age does. */
bool workbook_is_one(int fd);

Workbook *workbook_open(int fd, GError **error);
void workbook_free(Workbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbook, workbook_free)

/* The names of the sheets that are not hidden, ended by NULL. */
const char *const *workbook_sheets(const Workbook *book);

/*
 * Writes a sheet's first `rows` rows, each on the line of its number. A formula gives its last
 * result, a date is written year first, and a number with a decimal point.
 */
bool workbook_write_csv(Workbook *book, guint sheet, gint64 rows, FILE *csv, GError **error);
