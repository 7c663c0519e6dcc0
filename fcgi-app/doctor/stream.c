/* Whether a stream gets through every proxy between the workers and a browser. */
#include "base/address.h"
#include "clients/http.h"
#include "doctor/visit.h"

#define STREAM_PATIENCE_MS 2000
#define GZIP_HEADER_SIZE 10

static bool count_bytes(const char *bytes G_GNUC_UNUSED, size_t length, void *received)
{
    return (*(size_t *)received += length) <= GZIP_HEADER_SIZE;
}

/* Whether some of the reply arrives, compressed as for a browser, while its end is held back. */
static bool stream_flows(struct visit *visit, Http *http, const char *url)
{
    size_t received = 0;
    const struct http_request request = {
        .url = url,
        .headers = (const char *const[]){"Accept-Encoding: gzip", NULL},
        .timeout_ms = STREAM_PATIENCE_MS,
        .on_data = count_bytes,
        .data = &received,
    };

    db_script(visit->db, "begin; select admin.hold_probe_stream()", NULL);
    g_autoptr(HttpResponse) reply = http_send(http, &request, NULL);
    db_rollback(visit->db);
    return received > GZIP_HEADER_SIZE;
}

void check_stream(struct visit *visit)
{
    const char *public_url = visit->settings->public_url;
    g_autofree char *site = address_site_url(visit->settings);
    g_autofree char *url = g_strconcat(site, "/api/health/stream", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Http) http = http_new();
    g_autoptr(HttpResponse) reply =
        http_send(http, &(struct http_request){.url = url, .timeout_ms = 10000}, &error);

    if (!reply)
        visit_report(visit, public_url ? FAULT : NOTE, "stream",
                     "No site was reached. Start it, or set PUBLIC_URL to its address. %s",
                     error->message);
    else if (reply->status != 200)
        visit_report(
            visit, FAULT, "stream",
            "The site answers %d. Check PUBLIC_URL, and that the workers run and the web server "
            "may open their sockets.",
            reply->status);
    else if (stream_flows(visit, http, url))
        visit_report(visit, SOUND, "stream", "Answers reach the browser as they are written.");
    else
        visit_report(
            visit, FAULT, "stream",
            "It is being buffered, so answers appear only when complete. For /api/, turn off "
            "buffering and compression in every proxy (nginx: proxy_buffering off; Apache: "
            "FcgidOutputBufferSize 0).");
}
