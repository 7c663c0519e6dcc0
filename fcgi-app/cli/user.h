/* The way in to a new shop. There is no default password. */
#pragma once

#include "db/db.h"

/* Sets `*link` to a new one-time link for the owner, or to NULL once an owner has a password. */
bool user_first_link(Db *db, const char *base_url, char **link, GError **error);
