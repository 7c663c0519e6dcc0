/* A query's result as CSV that a spreadsheet opens safely. */
#pragma once

#include "db/db.h"

typedef void db_csv_fn(const char *bytes, size_t length, void *data);

/*
 * Writes a byte order mark, the columns' names and the rows, in constant memory. Text that a
 * spreadsheet would run as a formula gets an apostrophe before it. Nothing is written before the
 * first row has arrived, so a refusal can still be reported; a result with no rows writes nothing.
 */
bool db_csv(Db *db, const char *sql, struct db_args args, db_csv_fn *write, void *data,
            GError **error);
