/* Keeps this host's search indexes in step with the database, so that no turn builds one. */
#pragma once

#include <signal.h>

#include "shop/shelf.h"

typedef struct indexer Indexer;

/* A thread for each shelf, until `*stop`. It borrows the encoder, which may be NULL. */
Indexer *indexer_start(const Settings *settings, const Encoder *encoder,
                       const volatile sig_atomic_t *stop);

/* Waits for the threads. */
void indexer_free(Indexer *indexer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Indexer, indexer_free)

/* For cron: does what is due, and encodes for at most 20 s a shelf. */
bool indexer_run_once(const Settings *settings, const Encoder *encoder, GError **error);
