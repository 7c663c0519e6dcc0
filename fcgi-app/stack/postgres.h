/* The private PostgreSQL, in STATE_DIR/postgres. Its sockets are open only to up's own user. */
#pragma once

#include "base/settings.h"
#include "stack/state.h"

#define POSTGRES_PORT 5432
#define PGBOUNCER_PORT 6432

/* Whether there may be so many workers that they should share connections. */
bool postgres_wants_pooler(const Settings *settings);

bool postgres_exists(const State *state);

/* Creates the cluster if there is none, and returns its server, not yet started. */
Child *postgres_new(const State *state, const Settings *settings, GError **error);

/* A new cluster survives a power cut only once this has run. Not yet started. */
Child *postgres_sync_new(const State *state, GError **error);

/* Waits until the started server answers, and creates the shop's database if it is missing. */
bool postgres_await(Child *postgres, const char *sockets, GError **error);

/* Opens the folder with the workers' sockets to PostgreSQL and pgbouncer. Returns -1 on failure. */
int postgres_open_sockets(const State *state, GError **error);

/* pgbouncer for the agent's login, not yet started. */
Child *pgbouncer_new(const State *state, const Settings *settings, GError **error);

/* pgbouncer as a TCP port for the reports' login alone, not yet started. */
Child *report_door_new(const State *state, const Settings *settings, GError **error);

/* The shop's database, for one of its logins. */
char *postgres_url(const char *sockets, const char *login, int port);
