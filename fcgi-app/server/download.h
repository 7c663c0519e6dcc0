/* A reply that the browser saves as a file. */
#pragma once

#include "server/request.h"

/*
 * Sends a query's rows as NAME.csv, or the text `if_empty` if there are none. The reply begins
 * with the first row, so a refusal can come before.
 */
bool download_csv(struct request *req, const char *name, const char *sql, struct db_args args,
                  const char *if_empty, GError **error);
