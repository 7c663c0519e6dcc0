#include "shop/meanings.h"

#include "clients/embeddings.h"
#include "search/vector.h"

const char *meanings_model(const struct meanings *meanings)
{
    return embeddings_model(meanings->settings) ?: meanings->encoder ? ENCODER_NAME : NULL;
}

guint32 meanings_model_hash(const struct meanings *meanings)
{
    return g_str_hash(meanings_model(meanings) ?: "");
}

GPtrArray *meanings_of(const struct meanings *meanings, json_object *texts, GError **error)
{
    g_autoptr(GPtrArray) packed = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    if (!meanings->settings->embeddings_url) {
        JSON_FOREACH (text, texts)
            g_ptr_array_add(packed, encoder_embed(meanings->encoder, json_object_get_string(text)));
        return g_steal_pointer(&packed);
    }

    g_autoptr(GPtrArray) fetched =
        embeddings_fetch(meanings->http, meanings->settings, texts, meanings->patience, error);

    for (guint i = 0; fetched && i < fetched->len; i++) {
        const GArray *numbers = fetched->pdata[i];

        g_ptr_array_add(packed, vector_pack((const float *)numbers->data, numbers->len));
    }
    return fetched ? g_steal_pointer(&packed) : NULL;
}

GBytes *meanings_of_one(const struct meanings *meanings, const char *text, GError **error)
{
    g_autoptr(json_object) texts = json_object_new_array();

    json_object_array_add(texts, json_object_new_string(text));

    g_autoptr(GPtrArray) packed = meanings_of(meanings, texts, error);

    return packed ? g_bytes_ref(packed->pdata[0]) : NULL;
}
