#include "server/once.h"

#include <string.h>

#include "base/secret.h"
#include "server/access.h"
#include "server/sse.h"

#define MAX_KEY_BYTES 255

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, strlen(text) + 1);
}

static void add_bytes(GChecksum *sum, GBytes *bytes)
{
    g_checksum_update(sum, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* A form counts by its parts, since a client picks another boundary each time. */
static void add_uploads(GChecksum *sum, GHashTable *uploads)
{
    GList *names = g_list_sort(g_hash_table_get_keys(uploads), (GCompareFunc)strcmp);

    for (GList *name = names; name; name = name->next)
        add_bytes(sum, ((struct upload *)g_hash_table_lookup(uploads, name->data))->bytes);
    g_list_free(names);
}

/* What was asked for. Of a streamed body, this reads whatever the handler has not. */
static const char *fingerprint(struct request *req)
{
    char rest[32 * KIB];

    if (req->uploads)
        add_uploads(req->stream_sum, req->uploads);
    else if (req->body)
        add_bytes(req->stream_sum, req->body);
    else
        while (request_read(req, rest, sizeof rest)) {
        }
    add_text(req->stream_sum, req->method);
    add_text(req->stream_sum, req->path);
    add_text(req->stream_sum, request_variable(req, "QUERY_STRING") ?: "");
    return g_checksum_get_string(req->stream_sum);
}

static json_object *replay(struct request *req, const char *secret, const char *sealed,
                           GError **error)
{
    g_autofree char *text = secret_unseal(secret, sealed);
    g_autoptr(json_object) record = text ? json_parse(text, -1, NULL) : NULL;

    if (g_strcmp0(json_get_text(record, "request"), fingerprint(req)) != 0)
        return fail(error, ERROR_UNREADABLE,
                    "This Idempotency-Key has been used for a different request.");
    if (json_get_bool(record, "is_event"))
        sse_begin(req);
    return json_parse(json_get_text(record, "reply"), -1, error);
}

static bool remember(struct request *req, const char *secret, const char *id, json_object *reply,
                     GError **error)
{
    g_autoptr(json_object) record =
        json_texts("request", fingerprint(req), "reply", json_dump(reply), NULL);

    json_set_bool(record, "is_event", sse_has_begun(req));

    g_autofree char *sealed = secret_seal(secret, json_dump(record));
    return db_run(req->db, "select common.remember_reply($1, $2)", DB_ARGS(id, sealed), error);
}

/*
 * A reply may hold a new token or a customer's details. So it is sealed with a secret made of the
 * caller's credential and key, neither of which is stored, and filed under that secret's hash.
 */
static json_object *handle_in_transaction(struct request *req, const char *key, GError **error)
{
    g_autofree char *credential = access_credential(req);
    g_autofree char *secret = secret_sign_text(credential, key);
    g_autofree char *id = secret_sign_text(secret, "id");
    g_autoptr(json_object) known =
        db_call(req->db, "select common.recall_reply($1)", DB_ARGS(id), error);

    if (!known)
        return NULL;
    if (json_get(known, "sealed"))
        return replay(req, secret, json_get_text(known, "sealed"), error);

    g_autoptr(json_object) reply = req->route->handle(req, error);
    return reply && remember(req, secret, id, reply, error) ? g_steal_pointer(&reply) : NULL;
}

json_object *once_handle(struct request *req, GError **error)
{
    const char *key = request_header(req, "Idempotency-Key");

    if (!key || !req->session || req->route->is_repeatable ||
        g_str_equal(req->route->method, "GET"))
        return req->route->handle(req, error);
    if (strlen(key) > MAX_KEY_BYTES)
        return fail(error, ERROR_INVALID, "An Idempotency-Key has at most %d characters.",
                    MAX_KEY_BYTES);
    if (!db_begin(req->db, error))
        return NULL;

    g_autoptr(GChecksum) sum = req->stream_sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(json_object) reply = handle_in_transaction(req, key, error);
    req->stream_sum = NULL;

    /* A refused request still commits its side effects, such as the count of wrong passwords. */
    if (!reply && *error && !error_is_refusal(*error))
        db_rollback(req->db);
    else if (!db_commit(req->db, reply ? error : NULL))
        return NULL;
    return g_steal_pointer(&reply);
}
