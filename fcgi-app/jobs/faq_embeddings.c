/* Embeds each entry's phrasings and stores their mean. */
#include "jobs/faq_embeddings.h"

#include "base/log.h"
#include "clients/embeddings.h"
#include "search/meanings.h"

#define TIMEOUT_MS 30000
#define MOST_TEXTS 32 /* in one request: the least that common servers allow */
#define NAP (G_TIME_SPAN_SECOND / 4)
#define NAPS_BETWEEN_ROUNDS 8

struct embedder {
    const Settings *settings;
    const volatile sig_atomic_t *stop; /* may be NULL */
    Db *db;
    Http *http;
    GThread *thread;
};

static bool goes_on(void *data)
{
    const Embedder *self = data;

    return !self->stop || !*self->stop;
}

static bool embed_entry(Embedder *self, json_object *entry, GError **error)
{
    struct http_request limits = {.timeout_ms = TIMEOUT_MS, .on_wait = goes_on, .data = self};
    json_object *texts = json_get(entry, "texts");
    g_autoptr(GPtrArray) vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    while (vectors->len < json_length(texts)) {
        g_autoptr(json_object) batch = json_object_new_array();

        for (size_t i = vectors->len; i < MIN(json_length(texts), vectors->len + MOST_TEXTS); i++)
            json_object_array_add(batch, json_object_get(json_at(texts, i)));

        GPtrArray *fetched = embeddings_fetch(self->http, self->settings, batch, limits, error);

        if (!fetched)
            return false;
        g_ptr_array_extend_and_steal(vectors, fetched);
    }

    g_autofree char *packed = meanings_pack(vectors);

    json_set_text(entry, "vector", packed);
    json_object_object_del(entry, "texts");
    return true;
}

static bool fill(Embedder *self, GError **error)
{
    const char *model = embeddings_model(self->settings);

    while (model && goes_on(self)) {
        g_autoptr(json_object) pending =
            db_call(self->db, "select jobs.unembedded_entries($1)", DB_ARGS(model), error);
        json_object *entries = json_get(pending, "entries");

        if (json_length(entries) == 0)
            return pending != NULL;
        JSON_FOREACH (entry, entries)
            if (!embed_entry(self, entry, error))
                return false;
        if (!db_run(self->db, "select jobs.store_embeddings($1, $2)",
                    DB_ARGS(model, json_dump(entries)), error))
            return false;
    }
    return true;
}

bool faq_embeddings_fill(const Settings *settings, Db *db, GError **error)
{
    g_autoptr(Http) http = http_new();

    return fill(&(Embedder){.settings = settings, .db = db, .http = http}, error);
}

static void *keep_filling(void *data)
{
    Embedder *self = data;
    bool was_well = true;

    while (goes_on(self)) {
        g_autoptr(GError) error = NULL;

        /* An outage is logged once. */
        if (!fill(self, &error) && was_well && goes_on(self))
            log_error("embeddings: %s", error->message);
        was_well = !error;
        for (int naps = 0; naps < NAPS_BETWEEN_ROUNDS && goes_on(self); naps++)
            g_usleep(NAP);
    }
    return NULL;
}

Embedder *embedder_start(const Settings *settings, const volatile sig_atomic_t *stop)
{
    if (!settings->embeddings_url)
        return NULL;

    Embedder *self = g_new(Embedder, 1);

    *self = (Embedder){settings, stop, db_new(settings->jobs_database_url, "shopdesk-jobs"),
                       http_new()};
    self->thread = g_thread_new("embedder", keep_filling, self);
    return self;
}

void embedder_free(Embedder *embedder)
{
    g_thread_join(embedder->thread);
    db_free(embedder->db);
    http_free(embedder->http);
    g_free(embedder);
}
