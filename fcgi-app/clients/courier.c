#include "clients/courier.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

#define TIMEOUT_S 20L /* shorter than the claim that jobs.claim_deliveries grants */
#define LONGEST_REFUSAL 300

struct courier {
    CURLM *multi;
    GPtrArray *parcels;
    courier_done_fn *done;
    void *data;
};

struct parcel {
    CURLM *multi;
    CURL *easy;
    char *id;
    struct curl_slist *lines; /* the headers of a POST, or the recipient of a mail */
    char *message;
    FILE *reader;  /* over a mail's message */
    char *refusal; /* an SMTP server's */
    char failure[CURL_ERROR_SIZE];
};

static void parcel_free(void *data)
{
    struct parcel *parcel = data;

    curl_multi_remove_handle(parcel->multi, parcel->easy);
    curl_easy_cleanup(parcel->easy);
    curl_slist_free_all(parcel->lines);
    if (parcel->reader)
        fclose(parcel->reader);
    g_free(parcel->refusal);
    g_free(parcel->message);
    g_free(parcel->id);
    g_free(parcel);
}

Courier *courier_new(courier_done_fn *done, void *data)
{
    Courier *courier = g_new(Courier, 1);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    *courier =
        (Courier){curl_multi_init(), g_ptr_array_new_with_free_func(parcel_free), done, data};
    return courier;
}

void courier_free(Courier *courier)
{
    g_ptr_array_unref(courier->parcels);
    curl_multi_cleanup(courier->multi);
    curl_global_cleanup();
    g_free(courier);
}

static size_t discard(char *bytes G_GNUC_UNUSED, size_t size, size_t count,
                      void *data G_GNUC_UNUSED)
{
    return size * count;
}

static struct parcel *add_parcel(Courier *courier, const char *id, const char *url,
                                 const char *protocols, const char *message)
{
    struct parcel *parcel = g_new0(struct parcel, 1);

    parcel->multi = courier->multi;
    parcel->easy = curl_easy_init();
    parcel->id = g_strdup(id);
    parcel->message = g_strdup(message);
    curl_easy_setopt(parcel->easy, CURLOPT_URL, url);
    curl_easy_setopt(parcel->easy, CURLOPT_PROTOCOLS_STR, protocols);
    curl_easy_setopt(parcel->easy, CURLOPT_TIMEOUT, TIMEOUT_S);
    curl_easy_setopt(parcel->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(parcel->easy, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(parcel->easy, CURLOPT_ERRORBUFFER, parcel->failure);
    curl_easy_setopt(parcel->easy, CURLOPT_PRIVATE, parcel);
    g_ptr_array_add(courier->parcels, parcel);
    return parcel;
}

void courier_post(Courier *courier, const char *id, const char *url, const char *const *headers,
                  const char *body)
{
    struct parcel *parcel = add_parcel(courier, id, url, "http,https", body);

    for (; *headers; headers++)
        parcel->lines = curl_slist_append(parcel->lines, *headers);
    curl_easy_setopt(parcel->easy, CURLOPT_HTTPHEADER, parcel->lines);
    curl_easy_setopt(parcel->easy, CURLOPT_USERAGENT, "shopdesk/" VERSION);
    curl_easy_setopt(parcel->easy, CURLOPT_POSTFIELDS, parcel->message);
    curl_multi_add_handle(courier->multi, parcel->easy);
}

/* Keeps the server's latest refusal, whose words say more than its number. */
static size_t note_refusal(char *line, size_t size, size_t count, void *data)
{
    struct parcel *parcel = data;

    if (size * count > 0 && (*line == '4' || *line == '5')) {
        g_free(parcel->refusal);
        parcel->refusal = g_strchomp(g_utf8_make_valid(line, MIN(size * count, LONGEST_REFUSAL)));
    }
    return size * count;
}

/*
 * A password crosses a network only encrypted, to a server that proves its name. Otherwise
 * STARTTLS is used if offered, with any certificate: the alternative is no encryption at all.
 */
static struct parcel *add_smtp_parcel(Courier *courier, const char *id, const char *url,
                                      const char *message)
{
    struct parcel *parcel = add_parcel(courier, id, url, "smtp,smtps", message);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED, NULL);
    const char *const local[] = {"localhost", "127.0.0.1", "::1", NULL};
    bool is_local = uri && g_uri_get_host(uri) && g_strv_contains(local, g_uri_get_host(uri));
    bool is_strict = g_ascii_strncasecmp(url, "smtp:", 5) != 0 || (strchr(url, '@') && !is_local);

    curl_easy_setopt(parcel->easy, CURLOPT_USE_SSL,
                     (long)(is_strict ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(parcel->easy, CURLOPT_SSL_VERIFYPEER, is_strict ? 1L : 0L);
    curl_easy_setopt(parcel->easy, CURLOPT_SSL_VERIFYHOST, is_strict ? 2L : 0L);
    curl_easy_setopt(parcel->easy, CURLOPT_HEADERFUNCTION, note_refusal);
    curl_easy_setopt(parcel->easy, CURLOPT_HEADERDATA, parcel);
    return parcel;
}

void courier_mail(Courier *courier, const char *id, const char *smtp_url, const char *from,
                  const char *to, const char *message)
{
    struct parcel *parcel = add_smtp_parcel(courier, id, smtp_url, message);

    parcel->lines = curl_slist_append(NULL, to);
    parcel->reader = fmemopen(parcel->message, strlen(parcel->message), "r");
    curl_easy_setopt(parcel->easy, CURLOPT_MAIL_FROM, from);
    curl_easy_setopt(parcel->easy, CURLOPT_MAIL_RCPT, parcel->lines);
    curl_easy_setopt(parcel->easy, CURLOPT_READDATA, parcel->reader);
    curl_easy_setopt(parcel->easy, CURLOPT_UPLOAD, 1L);
    /* Closing a kept connection later would wait for the server's goodbye. */
    curl_easy_setopt(parcel->easy, CURLOPT_FORBID_REUSE, 1L);
    curl_multi_add_handle(courier->multi, parcel->easy);
}

void courier_greet(Courier *courier, const char *id, const char *smtp_url)
{
    struct parcel *parcel = add_smtp_parcel(courier, id, smtp_url, NULL);

    curl_easy_setopt(parcel->easy, CURLOPT_CUSTOMREQUEST, "NOOP");
    curl_multi_add_handle(courier->multi, parcel->easy);
}

static void report(Courier *courier, CURL *easy, CURLcode code)
{
    struct parcel *parcel = NULL;
    long status = 0;

    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &parcel);
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);

    bool is_mail = parcel->reader != NULL;
    g_autofree char *failure = NULL;
    if (status >= 400 && parcel->refusal)
        failure = g_strdup_printf("The server answered “%s”.", parcel->refusal);
    else if (!is_mail && status >= 300)
        failure = g_strdup_printf("The server answered %ld.", status);
    else if (code != CURLE_OK)
        failure =
            g_utf8_make_valid(*parcel->failure ? parcel->failure : curl_easy_strerror(code), -1);

    /* SMTP's 55x: no such mailbox, or this very message is unwanted. */
    courier->done(parcel->id, failure, is_mail && status / 10 == 55, courier->data);
    g_ptr_array_remove(courier->parcels, parcel);
}

void courier_work(Courier *courier, int milliseconds)
{
    gint64 end = g_get_monotonic_time() + milliseconds * 1000L;
    size_t under_way = courier->parcels->len;

    for (int ready = 1; ready > 0 || under_way > 0;) {
        curl_multi_perform(courier->multi, &(int){0});
        for (CURLMsg *news; (news = curl_multi_info_read(courier->multi, &(int){0}));)
            report(courier, news->easy_handle, news->data.result);

        int left_ms = (end - g_get_monotonic_time()) / 1000;
        if (courier->parcels->len < under_way || left_ms <= 0)
            return;
        curl_multi_poll(courier->multi, NULL, 0, left_ms, &ready);
    }
}

bool courier_is_idle(const Courier *courier)
{
    return courier->parcels->len == 0;
}
