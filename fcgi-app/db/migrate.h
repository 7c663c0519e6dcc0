/* Brings a database to the schema in sql/. */
#pragma once

#include "db/db.h"

/* A turn waits this long for a lock, which is enough for a migration to end. */
#define AGENT_LOCK_WAIT_S 20

/*
 * In one transaction, under a lock: new migrations, every function and view, then the grants.
 * Functions and triggers that the scripts no longer define are dropped. Does nothing if the files
 * are those last applied, and refuses a database that a newer version has migrated. With `demo`, a
 * new database gets the demo shop.
 * `agent_url` may be NULL; it tells which logins are this shop's: see
 * sql/functions/base/logins.sql.
 */
bool migrate(Db *db, const char *agent_url, bool demo, GError **error);

/* A checksum of the migrations, functions and views that this copy of the program ships. */
char *migrate_version(GError **error);

/* {program, migrations: [name]}: a database that has more than this is too new. */
json_object *migrate_shipped(GError **error);

/* Fails with ERROR_UNAVAILABLE, saying what to do, unless the database is at that version. */
bool migrate_check(Db *db, const char *version, GError **error);
