#include "server/access.h"

#include <string.h>

#include "base/secret.h"

#define BEARER "Bearer "

char *access_cookie(const struct request *req)
{
    const char *header = request_header(req, "Cookie");
    g_auto(GStrv) cookies = g_strsplit(header ? header : "", ";", -1);

    for (char **cookie = cookies; *cookie; cookie++) {
        if (g_str_has_prefix(g_strstrip(*cookie), SESSION_COOKIE "="))
            return g_strdup(*cookie + strlen(SESSION_COOKIE "="));
    }
    return NULL;
}

char *access_csrf_token(const char *cookie)
{
    return secret_sign_text(cookie, "csrf");
}

static const char *bearer_token(const struct request *req)
{
    const char *header = request_header(req, "Authorization");

    if (!header || g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) != 0)
        return NULL;
    return header + strlen(BEARER);
}

char *access_credential(const struct request *req)
{
    return g_strdup(bearer_token(req)) ?: access_cookie(req);
}

/* A browser sends the cookie by itself, also when another site's page asks it to. */
static bool check_csrf(const struct request *req, const char *cookie, GError **error)
{
    g_autofree char *expected = access_csrf_token(cookie);

    if (g_str_equal(req->route->method, "GET") ||
        secret_equal(request_header(req, "X-CSRF-Token"), expected))
        return true;
    return fail(error, ERROR_FORBIDDEN, "The X-CSRF-Token header is wrong. Reload the page.");
}

bool access_check(struct request *req, GError **error)
{
    if (req->route->access == ACCESS_PUBLIC)
        return true;
    if (req->route->access == ACCESS_DENIED)
        return fail(error, ERROR_FORBIDDEN, "This route is closed.");

    g_autofree char *credential = access_credential(req);
    if (!credential)
        return fail(error, ERROR_UNAUTHENTICATED, "Sign in, or send an API token.");

    req->session = secret_hash(credential);
    g_autoptr(json_object) member =
        db_call(req->db, "select common.authenticate($1)", DB_ARGS(req->session), error);
    if (!member || (!bearer_token(req) && !check_csrf(req, credential, error)))
        return false;
    if (req->route->access == ACCESS_OWNER &&
        g_strcmp0(json_get_text(member, "role"), "owner") != 0)
        return fail(error, ERROR_FORBIDDEN, "Only an owner may do this.");
    return true;
}
