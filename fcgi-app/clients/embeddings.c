/* Asks a server for the embeddings of texts. */
#include "clients/embeddings.h"

#include <math.h>

#include "base/text.h"

/* Small models refuse more than 512 tokens, and a character can be a token. */
#define MAX_TEXT_CHARS 400
#define MAX_DIMENSIONS 8192

const char *embeddings_model(const Settings *settings)
{
    if (!settings->embeddings_url)
        return NULL;
    return settings->embeddings_model ? settings->embeddings_model : settings->embeddings_url;
}

static GArray *read_vector(json_object *numbers)
{
    g_autoptr(GArray) vector = g_array_new(FALSE, FALSE, sizeof(float));
    double squares = 0;

    JSON_FOREACH (number, numbers) {
        double value = json_object_get_double(number);

        squares += value * value;
    }
    if (!isnormal(squares) || json_length(numbers) > MAX_DIMENSIONS)
        return NULL;
    JSON_FOREACH (number, numbers)
        g_array_append_vals(vector,
                            &(float){(float)(json_object_get_double(number) / sqrt(squares))}, 1);
    return g_steal_pointer(&vector);
}

static void vector_free(void *vector)
{
    if (vector)
        g_array_unref(vector);
}

GPtrArray *embeddings_parse(const char *body, size_t length, size_t count, GError **error)
{
    g_autoptr(json_object) reply = json_parse(body, (gssize)length, NULL);
    g_autoptr(GPtrArray) vectors = g_ptr_array_new_with_free_func(vector_free);
    json_object *items = json_get(reply, "data");

    if (json_length(items) != count)
        return fail(error, ERROR_UNAVAILABLE, "The embeddings server sent %zu vectors, not %zu.",
                    json_length(items), count);
    g_ptr_array_set_size(vectors, (int)count);
    JSON_FOREACH (item, items) {
        size_t index = json_get(item, "index") ? (size_t)json_get_int(item, "index") : item_index;
        json_object *numbers = json_get(item, "embedding");

        if (index >= count || vectors->pdata[index] ||
            json_length(numbers) != json_length(json_get(json_at(items, 0), "embedding")) ||
            !(vectors->pdata[index] = read_vector(numbers)))
            return fail(error, ERROR_UNAVAILABLE, "The embeddings server sent a malformed vector.");
    }
    return g_steal_pointer(&vectors);
}

static json_object *request_body(const Settings *settings, json_object *texts)
{
    json_object *body = json_object_new_object(), *input = json_object_new_array();

    JSON_FOREACH (text, texts) {
        g_autofree char *shortened = text_shorten(json_object_get_string(text), MAX_TEXT_CHARS);

        json_object_array_add(input, json_object_new_string(shortened));
    }
    json_set(body, "input", input);
    if (settings->embeddings_model)
        json_set_text(body, "model", settings->embeddings_model);
    return body;
}

GPtrArray *embeddings_fetch(Http *http, const Settings *settings, json_object *texts,
                            struct http_request request, GError **error)
{
    const char *base = settings->embeddings_url;
    g_autofree char *url =
        g_strconcat(base, g_str_has_suffix(base, "/embeddings") ? "" : "/embeddings", NULL);
    g_autoptr(json_object) body = request_body(settings, texts);

    request.url = url;
    request.bearer = settings->embeddings_api_key;
    request.json = json_dump(body);

    g_autoptr(HttpResponse) response = http_send(http, &request, error);

    if (!response)
        return NULL;
    if (response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "The embeddings server answered with status %d.",
                    response->status);
    return embeddings_parse(response->body->str, response->body->len, json_length(texts), error);
}
