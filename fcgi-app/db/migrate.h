/* Brings a database to the schema in sql/. */
#pragma once

#include "db/db.h"

/*
 * In one transaction, under a lock: new migrations, every function and view, then the grants.
 * Functions and triggers that the scripts no longer define are dropped. Does nothing if the files
 * are those last applied, and refuses a database that a newer version has migrated. With `demo`, a
 * new database gets the demo shop.
 */
bool migrate(Db *db, bool demo, GError **error);

/* A checksum of the migrations, functions and views that this copy of the program ships. */
char *migrate_version(GError **error);

/* Fails with ERROR_UNAVAILABLE, saying what to do, unless the database is at that version. */
bool migrate_check(Db *db, const char *version, GError **error);
