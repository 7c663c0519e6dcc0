/* Wakes the remote OCR, speech and bill services, whose cold start takes up to half a minute. */
#include "agent/services.h"
#include "server/route.h"

#define PATIENCE_MS 45000
#define GAP_US (10 * G_TIME_SPAN_SECOND) /* anyone may call, and a woken container costs money */

/* Runs in a thread that shares nothing with its worker, and that nobody waits for. */
static void *wake(void *endpoint)
{
    g_autofree char *url = endpoint;
    g_autofree char *health = g_uri_resolve_relative(url, "health", G_URI_FLAGS_ENCODED, NULL);
    g_autoptr(Http) http = http_new();
    g_autoptr(HttpResponse) unread = http_send(
        http, &(struct http_request){.url = health ?: url, .timeout_ms = PATIENCE_MS}, NULL);

    (void)unread;
    return NULL;
}

static json_object *warm(struct request *req, G_GNUC_UNUSED GError **error)
{
    const Settings *settings = req->settings;
    const char *const endpoints[] = {settings->modal_receipt_endpoint, settings->modal_llm_endpoint,
                                     settings->modal_speech_endpoint, settings->speech_url};
    bool is_due = g_get_monotonic_time() >= req->services->warm_after;
    int count = 0;

    if (is_due)
        req->services->warm_after = g_get_monotonic_time() + GAP_US;
    for (size_t i = 0; i < G_N_ELEMENTS(endpoints); i++) {
        count += endpoints[i] != NULL;
        if (endpoints[i] && is_due)
            g_thread_unref(g_thread_new("warm", wake, g_strdup(endpoints[i])));
    }

    json_object *reply = json_object_new_object();

    json_set_bool(reply, "ok", true);
    json_set_int(reply, "warmed", count);
    return reply;
}

const struct route warm_routes[] = {
    {"GET", "/api/warm", ACCESS_PUBLIC, warm, .pool = POOL_AGENT},
    {0},
};
