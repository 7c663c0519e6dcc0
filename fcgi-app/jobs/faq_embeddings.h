/* Computes the embeddings that the FAQ lacks, so that no customer waits for them. */
#pragma once

#include "base/settings.h"
#include "clients/http.h"
#include "db/db.h"

/* Works until none is missing or `seconds` have passed. Does nothing without EMBEDDINGS_URL. */
bool faq_embeddings_fill(const Settings *settings, Db *db, Http *http, int seconds, GError **error);
