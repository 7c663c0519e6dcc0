/* Computes the embeddings that the FAQ lacks, so that no customer waits for them. */
#pragma once

#include <signal.h>

#include "base/settings.h"
#include "db/db.h"

/* Works until none is missing. Does nothing without EMBEDDINGS_URL. */
bool faq_embeddings_fill(const Settings *settings, Db *db, GError **error);

/*
 * Does so every few seconds until `*stop` is set, on a thread and a connection of its own, so that
 * a slow server holds up no mail. Freeing it waits for the thread. NULL without EMBEDDINGS_URL.
 */
typedef struct embedder Embedder;
Embedder *embedder_start(const Settings *settings, const volatile sig_atomic_t *stop);
void embedder_free(Embedder *embedder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedder, embedder_free)
