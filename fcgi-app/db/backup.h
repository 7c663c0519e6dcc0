/* The whole database as one file, in pg_dump's custom format. Needs PostgreSQL's client programs.
 */
#pragma once

#include "base/error.h"

/* Consistent while the shop runs. An earlier file at `path` stays until the new one is whole. */
bool backup_write(const char *url, const char *path, GError **error);

/*
 * Puts the backup in place of the shop, in one transaction, so a failure changes nothing. Without
 * `replace` it refuses a shop with data of its own. The caller migrates afterwards.
 */
bool backup_restore(const char *url, const char *path, bool replace, GError **error);
