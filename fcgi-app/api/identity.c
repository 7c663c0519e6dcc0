/* The shop's own login vouches for a customer: "EMAIL|EXPIRY|SIGNATURE", as docs/accounts.md shows.
 */
#include <string.h>

#include "base/secret.h"
#include "server/route.h"

static json_object *prove(struct request *req, GError **error)
{
    g_autoptr(json_object) secret =
        db_call(req->db, "select customer.identity_secret()", DB_NO_ARGS, error);
    if (!secret)
        return NULL;

    g_autofree char *claim = g_strdup(request_field(req, "identity"));
    char *signature = strrchr(claim, '|');
    if (signature)
        *signature++ = '\0';

    g_autofree char *expected = secret_sign_text(json_object_get_string(secret), claim);
    char *expiry = strrchr(claim, '|');
    if (!expiry || !secret_equal(signature, expected))
        return fail(error, ERROR_UNAUTHENTICATED, "The identity's signature is wrong.");

    *expiry++ = '\0';
    return db_call(req->db, "select customer.prove_identity($1, $2, $3)",
                   DB_ARGS(request_field(req, "session_id"), claim, expiry), error);
}

const struct route identity_routes[] = {
    {"POST", "/api/identity", ACCESS_PUBLIC, prove,
     FIELDS({"session_id", FIELD_UUID, .required = true},
            {"identity", FIELD_TEXT, .required = true, .max_chars = 400})},
    {0},
};
