/* Embeds each entry's phrasings and stores their mean. */
#include "jobs/faq_embeddings.h"

#include "clients/embeddings.h"
#include "search/meanings.h"

#define TIMEOUT_MS 10000
#define MOST_TEXTS 32 /* in one request: the least that common servers allow */

static bool embed_entry(const Settings *settings, Http *http, json_object *entry, GError **error)
{
    json_object *texts = json_get(entry, "texts");
    g_autoptr(GPtrArray) vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    while (vectors->len < json_length(texts)) {
        g_autoptr(json_object) batch = json_object_new_array();

        for (size_t i = vectors->len; i < MIN(json_length(texts), vectors->len + MOST_TEXTS); i++)
            json_object_array_add(batch, json_object_get(json_at(texts, i)));

        GPtrArray *fetched = embeddings_fetch(http, settings, batch, TIMEOUT_MS, error);

        if (!fetched)
            return false;
        g_ptr_array_extend_and_steal(vectors, fetched);
    }

    g_autofree char *packed = meanings_pack(vectors);

    json_set_text(entry, "vector", packed);
    json_object_object_del(entry, "texts");
    return true;
}

bool faq_embeddings_fill(const Settings *settings, Db *db, Http *http, int seconds, GError **error)
{
    const char *model = embeddings_model(settings);
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

    while (model && g_get_monotonic_time() < deadline) {
        g_autoptr(json_object) pending =
            db_call(db, "select jobs.unembedded_entries($1)", DB_ARGS(model), error);
        json_object *entries = json_get(pending, "entries");

        if (json_length(entries) == 0)
            return pending != NULL;
        JSON_FOREACH (entry, entries)
            if (!embed_entry(settings, http, entry, error))
                return false;
        if (!db_run(db, "select jobs.store_embeddings($1, $2)", DB_ARGS(model, json_dump(entries)),
                    error))
            return false;
    }
    return true;
}
