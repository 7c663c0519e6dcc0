/* A shop in a PostgreSQL of its own, which nothing else can reach and nothing outlives. */
#pragma once

#include "base/settings.h"
#include "db/db.h"

typedef struct scratch Scratch;

/* Points the owner's and the jobs' logins and INDEX_DIR at it, with texts that it lends. */
Scratch *scratch_new(Settings *settings, bool with_demo, GError **error);

/* Stops the server and removes its files. */
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Under the login that owns the shop, which may read every table. */
Db *scratch_owner(const Scratch *scratch);

/* Under the login that a chat worker has. */
Db *scratch_agent(const Scratch *scratch);
