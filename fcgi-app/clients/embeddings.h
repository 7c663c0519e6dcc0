/* An OpenAI-compatible embeddings server. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/http.h"

/* What stored embeddings are filed under, since two models' cannot be compared. NULL if none. */
const char *embeddings_model(const Settings *settings);

/*
 * For each of a JSON list of texts, in its order, a unit vector: a GArray of float. `request` says
 * how long to wait; the rest of it is filled in here.
 */
GPtrArray *embeddings_fetch(Http *http, const Settings *settings, json_object *texts,
                            struct http_request request, GError **error);

/* The same from the server's reply. Anything but `count` usable vectors is ERROR_UNAVAILABLE. */
GPtrArray *embeddings_parse(const char *body, size_t length, size_t count, GError **error);
