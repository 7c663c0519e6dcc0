#include "clients/bill_model.h"

#include "base/json.h"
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
                                 settings->llm_models[0], settings->llm_timeout_s * 1000};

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
    return chat_complete(http, &server, instructions, bill, MAX_TOKENS, deadline, error);
}
