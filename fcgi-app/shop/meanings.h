/* Where vectors come from: the server that EMBEDDINGS_URL names, or else the built-in encoder. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/http.h"
#include "search/encoder.h"

/* All is borrowed. */
struct meanings {
    const Settings *settings;
    const Encoder *encoder; /* may be NULL */
    Http *http;
    struct http_request patience; /* how long to wait for a server */
};

/* What vectors are filed under, since two models' cannot be compared. NULL if there are none. */
const char *meanings_model(const struct meanings *meanings);

/* The same as a number, for an index's stamp. */
guint32 meanings_model_hash(const struct meanings *meanings);

/* A packed vector, as GBytes, for each of a JSON list of texts. */
GPtrArray *meanings_of(const struct meanings *meanings, json_object *texts, GError **error);

GBytes *meanings_of_one(const struct meanings *meanings, const char *text, GError **error);
