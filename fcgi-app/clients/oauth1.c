#include "clients/oauth1.h"

#include <stdlib.h>
#include <string.h>

#include "base/secret.h"

static char *escape(const char *text)
{
    return g_uri_escape_string(text, NULL, false);
}

static int compare_pairs(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *oauth1_sign(const char *method, const char *url, const char *query, const char *key,
                  const char *secret)
{
    g_autofree char *consumer = escape(key), *nonce = secret_token(16);
    g_autofree char *unsorted = g_strdup_printf(
        "%s%soauth_consumer_key=%s&oauth_nonce=%s&oauth_signature_method=HMAC-SHA256"
        "&oauth_timestamp=%" G_GINT64_FORMAT,
        query, *query ? "&" : "", consumer, nonce, g_get_real_time() / G_USEC_PER_SEC);
    g_auto(GStrv) pairs = g_strsplit(unsorted, "&", -1);

    qsort(pairs, g_strv_length(pairs), sizeof *pairs, compare_pairs);

    g_autofree char *sorted = g_strjoinv("&", pairs);
    g_autofree char *resource = escape(url), *parameters = escape(sorted);
    g_autofree char *base = g_strjoin("&", method, resource, parameters, NULL);
    g_autofree char *signing_key = g_strconcat(secret, "&", NULL);
    guchar signature[SIGNATURE_SIZE];

    secret_sign(signing_key, base, strlen(base), signature);
    g_autofree char *encoded = g_base64_encode(signature, sizeof signature);
    g_autofree char *escaped = escape(encoded);
    return g_strconcat(sorted, "&oauth_signature=", escaped, NULL);
}
