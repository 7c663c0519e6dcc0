/* Signing in to the console, and one's own account. */
#include <sodium.h>
#include <string.h>

#include "base/secret.h"
#include "server/access.h"
#include "server/response.h"

#define MIN_PASSWORD_CHARS 10
#define MAX_PASSWORD_CHARS 1000

static char *hash_password(const char *password, GError **error)
{
    char hash[crypto_pwhash_STRBYTES];

    if (crypto_pwhash_str_alg(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                              crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13))
        return fail(error, ERROR_UNAVAILABLE, "There is no memory to hash a password.");
    return g_strdup(hash);
}

/* With no hash it fails, but no sooner: the time taken does not tell who has an account. */
static bool password_matches(const char *hash, const char *password)
{
    if (hash)
        return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    g_free(hash_password(password, NULL));
    return false;
}

static json_object *with_csrf_token(json_object *me, const char *cookie)
{
    g_autofree char *token = cookie ? access_csrf_token(cookie) : NULL;

    if (me)
        json_set_text(me, "csrf", token);
    return me;
}

/*
 * `sql` takes the proof, the new cookie's hash and the client. The cookie names no Path, so it
 * covers the folder of the route that set it: the API, under whatever sub-path the site stands.
 */
static json_object *start_session(struct request *req, const char *sql, const char *proof,
                                  GError **error)
{
    g_autofree char *cookie = secret_token(32);
    g_autofree char *hash = secret_hash(cookie);
    g_autofree char *header =
        g_strdup_printf(SESSION_COOKIE "=%s; Max-Age=1209600; HttpOnly; SameSite=Strict%s", cookie,
                        g_strcmp0(request_variable(req, "HTTPS"), "on") == 0 ? "; Secure" : "");

    if (g_strcmp0(request_header(req, "Sec-Fetch-Site"), "cross-site") == 0)
        return fail(error, ERROR_FORBIDDEN, "Sign in from the console's own page.");

    json_object *me = db_call(req->db, sql, DB_ARGS(proof, hash, req->client), error);
    if (me)
        response_header(req, "Set-Cookie", header);
    return with_csrf_token(me, cookie);
}

static json_object *sign_in(struct request *req, GError **error)
{
    g_autoptr(json_object) account =
        db_call(req->db, "select staff.begin_sign_in($1, $2)",
                DB_ARGS(request_field(req, "email"), req->client), error);
    if (!account)
        return NULL;

    const char *id = json_object_get_string(json_get(account, "id"));
    if (password_matches(json_get_text(account, "hash"), request_field(req, "password")))
        return start_session(req, "select staff.finish_sign_in($1, $2, $3)", id, error);
    if (!db_run(req->db, "select staff.fail_sign_in($1, $2)", DB_ARGS(id, req->client), error))
        return NULL;
    return fail(error, ERROR_UNAUTHENTICATED, "The e-mail address or the password is wrong.");
}

static json_object *sign_in_by_link(struct request *req, GError **error)
{
    g_autofree char *link = secret_hash(request_field(req, "token"));
    return start_session(req, "select staff.redeem_link($1, $2, $3)", link, error);
}

static json_object *sign_out(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.sign_out($1)", DB_ARGS(req->session), error);
}

static json_object *get_me(struct request *req, GError **error)
{
    g_autofree char *cookie = access_cookie(req);
    return with_csrf_token(db_call(req->db, "select staff.me($1)", DB_ARGS(req->session), error),
                           cookie);
}

static json_object *update_profile(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.update_profile($1, $2, $3)",
                   DB_ARGS(req->session, request_field(req, "name"), request_field(req, "email")),
                   error);
}

static json_object *change_password(struct request *req, GError **error)
{
    const char *password = request_field(req, "password");
    const char *current = request_field(req, "current_password");

    if (g_utf8_strlen(password, -1) < MIN_PASSWORD_CHARS)
        return fail(error, ERROR_INVALID, "A password needs at least %d characters.",
                    MIN_PASSWORD_CHARS);

    g_autoptr(json_object) old =
        db_call(req->db, "select staff.begin_password_change($1)", DB_ARGS(req->session), error);
    if (!old)
        return NULL;

    const char *old_hash = json_get_text(old, "hash");
    if (old_hash && !password_matches(old_hash, current ? current : ""))
        return fail(error, ERROR_FORBIDDEN, "The current password is wrong.");

    g_autofree char *hash = hash_password(password, error);
    if (!hash)
        return NULL;
    return db_call(req->db, "select staff.set_password($1, $2)", DB_ARGS(req->session, hash),
                   error);
}

const struct route sign_in_routes[] = {
    {"POST", "/api/sign-in", ACCESS_PUBLIC, sign_in,
     FIELDS({"email", FIELD_TEXT, true, 254}, {"password", FIELD_TEXT, true, MAX_PASSWORD_CHARS})},
    {"POST", "/api/sign-in-link", ACCESS_PUBLIC, sign_in_by_link,
     FIELDS({"token", FIELD_TEXT, true, 200})},
    {"POST", "/api/staff/sign-out", ACCESS_STAFF, sign_out},
    {"GET", "/api/staff/me", ACCESS_STAFF, get_me},
    {"POST", "/api/staff/me", ACCESS_STAFF, update_profile,
     FIELDS({"name", FIELD_TEXT, true, 80}, {"email", FIELD_TEXT, true, 254})},
    {"POST", "/api/staff/me/password", ACCESS_STAFF, change_password,
     FIELDS({"password", FIELD_TEXT, true, MAX_PASSWORD_CHARS},
            {"current_password", FIELD_TEXT, false, MAX_PASSWORD_CHARS})},
    {0},
};
