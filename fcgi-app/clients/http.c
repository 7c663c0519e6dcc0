#include "clients/http.h"

#include <curl/curl.h>

#define MAX_BODY_BYTES ((size_t)16 << 20)
#define CONNECT_TIMEOUT_MS 5000L
#define LONGEST_WAIT_MS 1000
#define CA_DIRECTORY "/etc/ssl/certs"

struct http {
    CURLM *multi; /* owns the kept connections */
    CURL *easy;
    bool has_ca_directory;
};

struct exchange {
    CURL *easy;
    const struct http_request *request;
    HttpResponse *response;
    gint64 heard_at;
    bool flowing;   /* on_data took something since the last wait */
    bool abandoned; /* a callback asked to stop */
};

/* OpenSSL looks a certificate up by a name like 3513523f.0. */
static bool is_hashed_directory(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (g_str_has_suffix(name, ".0"))
            return true;
    }
    return false;
}

Http *http_new(void)
{
    Http *http = g_new0(Http, 1);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    http->has_ca_directory = is_hashed_directory(CA_DIRECTORY);
    return http;
}

void http_free(Http *http)
{
    curl_easy_cleanup(http->easy);
    curl_multi_cleanup(http->multi);
    curl_global_cleanup();
    g_free(http);
}

void http_response_free(HttpResponse *response)
{
    g_string_free(response->body, true);
    g_free(response);
}

static int status_of(CURL *easy)
{
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t receive(char *bytes, size_t size, size_t count, void *data)
{
    struct exchange *exchange = data;
    const struct http_request *request = exchange->request;
    size_t length = size * count;

    exchange->heard_at = g_get_monotonic_time();
    if (request->on_data && status_of(exchange->easy) / 100 == 2) {
        exchange->flowing = true;
        exchange->abandoned = !request->on_data(bytes, length, request->data);
        return exchange->abandoned ? 0 : length;
    }
    g_string_append_len(exchange->response->body, bytes, length);
    return exchange->response->body->len > MAX_BODY_BYTES ? 0 : length;
}

static struct curl_slist *build_headers(const struct http_request *request)
{
    /* Waiting for "100 Continue" would cost a round trip, or a second where it never comes. */
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");

    if (request->json)
        headers = curl_slist_append(headers, "Content-Type: application/json");
    for (const char *const *header = request->headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);
    return headers;
}

static curl_mime *build_form(CURL *easy, const struct http_part *parts)
{
    curl_mime *form = curl_mime_init(easy);

    for (; parts->name; parts++) {
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, parts->name);
        curl_mime_filename(part, parts->file_name);
        curl_mime_type(part, parts->content_type);
        if (parts->file)
            curl_mime_data(part, g_bytes_get_data(parts->file, NULL),
                           g_bytes_get_size(parts->file));
        else
            curl_mime_data(part, parts->text, CURL_ZERO_TERMINATED);
    }
    return form;
}

/* The handles are made on first use, since each holds descriptors that a fork must not share. */
static void open_handles(Http *http)
{
    http->multi = curl_multi_init();
    http->easy = curl_easy_init();
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, 4L);
    curl_easy_setopt(http->easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(http->easy, CURLOPT_USERAGENT, "shopdesk/" VERSION);
    curl_easy_setopt(http->easy, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
    curl_easy_setopt(http->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(http->easy, CURLOPT_MAXREDIRS, 5L);
    curl_easy_setopt(http->easy, CURLOPT_WRITEFUNCTION, receive);
    /* The bundle would cost each worker 1.5 MiB; from the directory it loads one certificate. */
    if (http->has_ca_directory) {
        curl_easy_setopt(http->easy, CURLOPT_CAPATH, CA_DIRECTORY);
        curl_easy_setopt(http->easy, CURLOPT_CAINFO, NULL);
    }
}

static void configure(struct exchange *exchange, struct curl_slist *headers, curl_mime *form)
{
    const struct http_request *request = exchange->request;
    CURL *easy = exchange->easy;

    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, request->bearer);
    curl_easy_setopt(easy, CURLOPT_HTTPAUTH, request->bearer ? CURLAUTH_BEARER : CURLAUTH_BASIC);
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)request->at_most_once);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, NULL); /* The last request's is gone. */
    if (form)
        curl_easy_setopt(easy, CURLOPT_MIMEPOST, form);
    else if (request->json || request->form)
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->json ?: request->form);
    else
        curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
}

static CURLcode transfer(CURLM *multi, struct exchange *exchange)
{
    const struct http_request *request = exchange->request;

    for (int running;;) {
        if (curl_multi_perform(multi, &running) != CURLM_OK)
            return CURLE_FAILED_INIT;
        if (!running) {
            CURLMsg *outcome = curl_multi_info_read(multi, &(int){0});
            return exchange->abandoned ? CURLE_OK : outcome->data.result;
        }
        if (request->on_wait && !request->on_wait(request->data))
            return CURLE_OK;

        int wait_ms = LONGEST_WAIT_MS;
        if (request->silence_ms) {
            int silent_ms = (g_get_monotonic_time() - exchange->heard_at) / 1000;
            if (silent_ms >= request->silence_ms)
                return CURLE_OPERATION_TIMEDOUT;
            wait_ms = MIN(wait_ms, request->silence_ms - silent_ms);
        }
        if (exchange->flowing && request->pace_ms)
            g_usleep(request->pace_ms * 1000UL);
        else
            curl_multi_poll(multi, NULL, 0, wait_ms, NULL);
        exchange->flowing = false;
    }
}

const char *http_last_header(Http *http, const char *name)
{
    struct curl_header *header;

    if (curl_easy_header(http->easy, name, 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return NULL;
    return header->value;
}

gint64 http_last_date(Http *http)
{
    time_t date = curl_getdate(http_last_header(http, "Date") ?: "", NULL);

    return date < 0 ? time(NULL) : date;
}

static int retry_after_ms(Http *http)
{
    const char *precise = http_last_header(http, "retry-after-ms");
    curl_off_t seconds = 0;

    if (precise)
        return CLAMP(g_ascii_strtoll(precise, NULL, 10), 0, G_MAXINT);
    curl_easy_getinfo(http->easy, CURLINFO_RETRY_AFTER, &seconds);
    return CLAMP(seconds, 0, G_MAXINT / 1000) * 1000;
}

HttpResponse *http_send(Http *http, const struct http_request *request, GError **error)
{
    if (!http->easy)
        open_handles(http);

    g_autoptr(HttpResponse) response = g_new0(HttpResponse, 1);
    struct exchange exchange = {http->easy, request, response, g_get_monotonic_time()};
    struct curl_slist *headers = build_headers(request);
    curl_mime *form = request->parts ? build_form(http->easy, request->parts) : NULL;

    response->body = g_string_new(NULL);
    configure(&exchange, headers, form);
    curl_multi_add_handle(http->multi, http->easy);
    CURLcode code = transfer(http->multi, &exchange);
    response->status = status_of(http->easy);
    if (response->status >= 400)
        response->retry_after_ms = retry_after_ms(http);

    curl_multi_remove_handle(http->multi, http->easy);
    curl_mime_free(form);
    curl_slist_free_all(headers);
    if (code != CURLE_OK)
        return fail(error, ERROR_UNAVAILABLE, "%s", curl_easy_strerror(code));
    return g_steal_pointer(&response);
}
