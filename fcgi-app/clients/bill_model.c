#include "clients/bill_model.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "clients/chat.h"

#define MAX_TOKENS 3000

/* The service holds its own prompt: it takes {raw_text} and gives {parsed}, or that as text. */
static char *ask_modal(Http *http, const char *url, const char *bill, gint64 deadline,
                       GError **error)
{
    g_autoptr(json_object) body = json_texts("raw_text", bill, NULL);
    const struct http_request request = {
        .url = url,
        .json = json_dump(body),
        .follow_redirects = true,
        .timeout_ms = MAX((deadline - g_get_monotonic_time()) / 1000, 1),
    };
    g_autoptr(HttpResponse) response = http_send(http, &request, error);

    if (!response)
        return NULL;
    if (response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "status %d", response->status);

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    json_object *answer = json_get(reply, "parsed") ?: json_get(reply, "raw_json") ?: json_get(reply, "text") ?: reply;

    return g_strdup(json_object_get_string(answer) ?: "");
}

char *bill_model_ask(Http *http, const Settings *settings, const char *instructions,
                     const char *bill, gint64 deadline, GError **error)
{
    struct chat_server server = {settings->llm_base_url, settings->llm_api_key,
                                 settings->llm_models[0], settings->llm_timeout_s * 1000,
                                 settings->llm_extra_body};

    if (g_str_equal(settings->receipt_backend, "modal_llm")) {
        if (!settings->modal_llm_endpoint)
            return fail(error, ERROR_UNAVAILABLE, "MODAL_LLM_ENDPOINT is not set");
        return ask_modal(http, settings->modal_llm_endpoint, bill, deadline, error);
    }

    /* Without a server of its own, either backend shares the one that answers customers. */
    if (g_str_equal(settings->receipt_backend, "llamacpp")) {
        if (settings->llamacpp_url)
            server =
                (struct chat_server){settings->llamacpp_url, NULL, "default", server.silence_ms};
        if (!server.base_url)
            return fail(error, ERROR_UNAVAILABLE, "LLAMACPP_URL is not set");
    } else {
        if (settings->hf_token)
            server = (struct chat_server){settings->hf_inference_url, settings->hf_token,
                                          server.model, server.silence_ms};
        if (!server.base_url)
            return fail(error, ERROR_UNAVAILABLE, "HF_TOKEN is not set");
        server.model = settings->hf_receipt_model_repo ?: server.model;
    }
    return chat_complete(http, &server, &(struct chat_question){instructions, bill, MAX_TOKENS},
                         deadline, error);
}

char *bill_model_look(Http *http, const Settings *settings, const char *instructions,
                      GBytes *picture, const char *type, gint64 deadline, GError **error)
{
    const char *own_url = settings->receipt_vision_url;
    struct chat_server server = {own_url ?: settings->llm_base_url,
                                 own_url ? settings->receipt_vision_api_key : settings->llm_api_key,
                                 settings->receipt_vision_model, settings->llm_timeout_s * 1000};

    if (!server.base_url)
        return fail(error, ERROR_UNAVAILABLE, "neither RECEIPT_VISION_URL nor LLM_BASE_URL is set");

    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(picture, NULL), g_bytes_get_size(picture));
    g_autofree char *url = g_strconcat("data:", type, ";base64,", encoded, NULL);
    g_autofree char *text = chat_complete(
        http, &server, &(struct chat_question){instructions, "Here is the bill.", MAX_TOKENS, url},
        deadline, error);

    /* A model that cannot see says so in words. */
    if (text && !strpbrk(text, "0123456789"))
        return fail(error, ERROR_UNAVAILABLE, "its answer held no figures");
    return text ? text_rewrite(g_steal_pointer(&text), "^```.*\\n?", "") : NULL;
}
