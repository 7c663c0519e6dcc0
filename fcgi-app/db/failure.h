/* Turns PostgreSQL's errors into ours, as db.h describes. For db.c alone. */
#pragma once

#include "base/error.h"

struct pg_result;

/* The `count` `args` are those of the statement that failed. */
void failure_describe(const struct pg_result *result, const char *const *args, int count,
                      GError **error);
