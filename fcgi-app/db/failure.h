/* Turns PostgreSQL's errors into ours, as db.h describes. For db.c alone. */
#pragma once

#include "db/db.h"

struct pg_result;

/* `args` are those of the statement that failed. */
void failure_describe(const struct pg_result *result, struct db_args args, GError **error);
