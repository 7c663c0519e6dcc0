/* The indexer does this work now. These names go with their last use, in jobs.c. */
#pragma once

#include <glib.h>

typedef char Embedder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedder, g_free)
#define embedder_start(settings, stop) NULL
#define faq_embeddings_fill(settings, db, error) true
