#include "clients/courier.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* Shorter than the claim that internal.claim_end grants. */
#define TIMEOUT_S 20L
#define BYTES_PER_SECOND 100000L
#define GREETING_TIMEOUT_S 10L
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
    bool is_mail;
    GBytes *message;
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
    g_bytes_unref(parcel->message);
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
                                 const char *protocols)
{
    struct parcel *parcel = g_new0(struct parcel, 1);

    parcel->multi = courier->multi;
    parcel->easy = curl_easy_init();
    parcel->id = g_strdup(id);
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
    struct parcel *parcel = add_parcel(courier, id, url, "http,https");

    for (; *headers; headers++)
        parcel->lines = curl_slist_append(parcel->lines, *headers);
    curl_easy_setopt(parcel->easy, CURLOPT_HTTPHEADER, parcel->lines);
    curl_easy_setopt(parcel->easy, CURLOPT_USERAGENT, "shopdesk/" VERSION);
    curl_easy_setopt(parcel->easy, CURLOPT_COPYPOSTFIELDS, body);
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

static struct parcel *add_smtp_parcel(Courier *courier, const char *id,
                                      const struct mail_server *server)
{
    struct parcel *parcel = add_parcel(courier, id, server->url, "smtp,smtps");

    parcel->is_mail = true;
    mail_server_prepare(server, parcel->easy);
    curl_easy_setopt(parcel->easy, CURLOPT_HEADERFUNCTION, note_refusal);
    curl_easy_setopt(parcel->easy, CURLOPT_HEADERDATA, parcel);
    /* Closing a kept connection later would wait for the server's goodbye. */
    curl_easy_setopt(parcel->easy, CURLOPT_FORBID_REUSE, 1L);
    return parcel;
}

void courier_mail(Courier *courier, const char *id, const struct mail_server *server,
                  const char *from, const char *to, GBytes *message)
{
    struct parcel *parcel = add_smtp_parcel(courier, id, server);
    size_t size;
    const void *bytes = g_bytes_get_data(message, &size);

    parcel->message = g_bytes_ref(message);
    parcel->lines = curl_slist_append(NULL, to);
    parcel->reader = fmemopen((void *)bytes, size, "r");
    curl_easy_setopt(parcel->easy, CURLOPT_TIMEOUT, TIMEOUT_S + (long)size / BYTES_PER_SECOND);
    curl_easy_setopt(parcel->easy, CURLOPT_MAIL_FROM, from);
    curl_easy_setopt(parcel->easy, CURLOPT_MAIL_RCPT, parcel->lines);
    curl_easy_setopt(parcel->easy, CURLOPT_READDATA, parcel->reader);
    curl_easy_setopt(parcel->easy, CURLOPT_UPLOAD, 1L);
    curl_multi_add_handle(courier->multi, parcel->easy);
}

/*
 * Whatever is refused before a recipient is named concerns the account. Later, only the server's
 * words tell: a sending limit, a blocked sender, or a relay that wants a login.
 */
static bool concerns_account(const struct parcel *parcel, CURLcode code, long status)
{
    if (code == CURLE_LOGIN_DENIED || code == CURLE_USE_SSL_FAILED ||
        code == CURLE_PEER_FAILED_VERIFICATION || status / 10 == 53)
        return true;
    if (!parcel->refusal || status < 400)
        return false;
    if (status >= 500 &&
        text_matches(parcel->failure, "^(MAIL failed|Got unexpected|Remote access)"))
        return true;
    return text_matches(parcel->refusal,
                        "\\b[45]\\.(4\\.5|1\\.8|1\\.90|2\\.252|7\\.57|7\\.60)\\b|SubmissionQuota|"
                        "(daily|hourly|sending|sender|relay)\\W+(\\w+\\W+){0,2}(limit|quota)|"
                        "relay(ing)? (access )?(denied|not permitted)|sender address rejected");
}

static enum outcome judge_mail(const struct parcel *parcel, CURLcode code, long status)
{
    if (concerns_account(parcel, code, status))
        return OUTCOME_ACCOUNT;
    /* No such mailbox, or this very message is unwanted. */
    return status / 10 == 55 ? OUTCOME_FINAL : OUTCOME_PASSING;
}

static enum outcome judge_post(long status)
{
    bool asks_to_wait = status == 408 || status == 425 || status == 429;

    return status / 100 == 4 && !asks_to_wait ? OUTCOME_FINAL : OUTCOME_PASSING;
}

static void report(Courier *courier, CURL *easy, CURLcode code)
{
    struct parcel *parcel = NULL;
    long status = 0;

    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &parcel);
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);

    g_autofree char *failure = NULL;
    if (parcel->is_mail && code != CURLE_OK)
        failure =
            mail_server_explain(code, parcel->failure, status >= 400 ? parcel->refusal : NULL);
    else if (!parcel->is_mail && status >= 300)
        failure = g_strdup_printf("The server answered %ld.", status);
    else if (code != CURLE_OK)
        failure =
            g_utf8_make_valid(*parcel->failure ? parcel->failure : curl_easy_strerror(code), -1);

    enum outcome outcome = !failure          ? OUTCOME_SENT
                           : parcel->is_mail ? judge_mail(parcel, code, status)
                                             : judge_post(status);
    courier->done(parcel->id, outcome, failure, courier->data);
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

static void note_greeting(const char *id G_GNUC_UNUSED, enum outcome outcome G_GNUC_UNUSED,
                          const char *failure, void *kept)
{
    *(char **)kept = g_strdup(failure);
}

bool courier_greet(const struct mail_server *server, GError **error)
{
    g_autofree char *failure = NULL;
    g_autoptr(Courier) courier = courier_new(note_greeting, &failure);
    struct parcel *parcel = add_smtp_parcel(courier, "greeting", server);

    curl_easy_setopt(parcel->easy, CURLOPT_CUSTOMREQUEST, "NOOP");
    curl_easy_setopt(parcel->easy, CURLOPT_TIMEOUT, GREETING_TIMEOUT_S);
    curl_multi_add_handle(courier->multi, parcel->easy);
    while (!courier_is_idle(courier))
        courier_work(courier, 1000);
    return !failure || fail(error, ERROR_UNAVAILABLE, "%s", failure);
}
