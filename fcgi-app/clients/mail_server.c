#include "clients/mail_server.h"

#include <curl/curl.h>
#include <string.h>

/*
 * A password crosses a network only encrypted, to a server that proves its name. Otherwise
 * STARTTLS is used if offered, with any certificate: the alternative is no encryption at all.
 */
static bool must_be_proven(const struct mail_server *server)
{
    g_autoptr(GUri) uri = g_uri_parse(server->url, G_URI_FLAGS_PARSE_RELAXED, NULL);
    const char *const local[] = {"localhost", "127.0.0.1", "::1", NULL};
    bool is_local = uri && g_uri_get_host(uri) && g_strv_contains(local, g_uri_get_host(uri));

    return g_str_has_suffix(g_uri_peek_scheme(server->url) ?: "", "s") ||
           ((server->login || strchr(server->url, '@')) && !is_local);
}

void mail_server_prepare(const struct mail_server *server, void *easy)
{
    bool is_strict = must_be_proven(server);

    curl_easy_setopt(easy, CURLOPT_USE_SSL, (long)(is_strict ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, is_strict ? 1L : 0L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, is_strict ? 2L : 0L);
    if (server->ca_file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, server->ca_file);
    curl_easy_setopt(easy, CURLOPT_USERNAME, server->login);
    curl_easy_setopt(easy, CURLOPT_PASSWORD, server->password);
    if (server->token) {
        curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, server->token);
        curl_easy_setopt(easy, CURLOPT_LOGIN_OPTIONS, "AUTH=XOAUTH2");
    }
}

static const char *cause_of(CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return "No server has that name.";
    case CURLE_COULDNT_CONNECT:
        return "Nothing answers at that host and port.";
    case CURLE_OPERATION_TIMEDOUT:
        return "The server did not answer in time. Check the port, and whether it expects TLS.";
    case CURLE_SSL_CONNECT_ERROR:
        return "The server does not speak TLS on that port.";
    case CURLE_USE_SSL_FAILED:
        return "The server offers no encryption, so the password was not sent.";
    case CURLE_PEER_FAILED_VERIFICATION:
        return "The server’s certificate is not trusted, or is for another name.";
    case CURLE_WEIRD_SERVER_REPLY:
        return "What answers on that port is not this kind of mail server.";
    case CURLE_LOGIN_DENIED:
        return "The server refused the login. Gmail needs an app password, and Microsoft 365 its "
               "own sign-in.";
    default:
        return NULL;
    }
}

char *mail_server_explain(int code, const char *detail, const char *refusal)
{
    const char *cause = cause_of(code);

    if (refusal)
        return g_strdup_printf("%s%s answered “%s”.", cause ?: "The server", cause ? " It" : "",
                               refusal);
    return cause ? g_strdup(cause)
                 : g_utf8_make_valid(*detail ? detail : curl_easy_strerror(code), -1);
}
