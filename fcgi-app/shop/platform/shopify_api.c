#include "shop/platform/shopify_api.h"

#include <string.h>

#include "base/share.h"
#include "base/text.h"

#define API_PATH "/admin/api/2026-10/graphql.json"
#define RENEW_EARLY_S 300

json_object *shopify_at(json_object *data, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);

    for (char **key = keys; *key; key++)
        data = json_get(json_at(data, 0) ?: data, *key);
    return data;
}

const char *shopify_text(json_object *data, const char *path)
{
    return json_object_get_string(shopify_at(data, path));
}

json_object *shopify_gid(const char *type, const char *number)
{
    g_autofree char *gid = g_strdup_printf("gid://shopify/%s/%s", type, number);

    return json_object_new_string(gid);
}

/* Shopify refuses a fragment that is not used, so each is added when something names it. */
static char *document_of(const char *operation, GError **error)
{
    g_autofree char *file = share_read("data/platforms/shopify.graphql", error);
    if (!file)
        return NULL;

    g_auto(GStrv) definitions = g_strsplit(file, "\n\n", -1);
    GString *document = g_string_new(NULL);

    /* A fragment stands above its users. */
    for (int i = (int)g_strv_length(definitions) - 1; i >= 0; i--) {
        g_autofree char *name = text_find(definitions[i], "\\A(?:query|mutation|fragment) (\\w+)");
        g_autofree char *spread = g_strconcat("...", name, " ", NULL);

        if (name && (g_str_equal(name, operation) || strstr(document->str, spread)))
            g_string_append_printf(document, "%s\n", definitions[i]);
    }
    return g_string_free(document, false);
}

static HttpResponse *send(Platform *platform, struct http_request request, GError **error)
{
    for (int tries = 1;; tries++) {
        g_autoptr(HttpResponse) response = connector_send(platform, request, false, error);

        if (!connector_repeats(platform, response, false, tries))
            return g_steal_pointer(&response);
        g_clear_error(error);
    }
}

static bool buy_pass(Platform *platform, GError **error)
{
    g_autofree char *id = g_uri_escape_string(json_get_text(platform->keys, "key"), NULL, false);
    g_autofree char *secret =
        g_uri_escape_string(json_get_text(platform->keys, "secret"), NULL, false);
    g_autofree char *url = g_strconcat(platform->url, "/admin/oauth/access_token", NULL);
    g_autofree char *form =
        g_strdup_printf("grant_type=client_credentials&client_id=%s&client_secret=%s", id, secret);
    g_autoptr(HttpResponse) response =
        send(platform, (struct http_request){url, .form = form}, error);
    if (!response)
        return false;

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    const char *token = json_get_text(reply, "access_token");
    if (token && text_matches(token, "\\A[!-~]+\\z")) {
        json_object *pass = json_texts("token", token, NULL);
        json_set_int(pass, "ends", time(NULL) + (json_get_int(reply, "expires_in") ?: 3600));
        json_set(platform->state, "pass", pass);
        return true;
    }
    if (strstr(response->body->str, "shop_not_permitted"))
        return fail(error, ERROR_FORBIDDEN,
                    "The app and the store belong to different organisations. Create the app in "
                    "the Dev Dashboard of the organisation that owns the store.");
    if (response->status == 400 || response->status == 401)
        return fail(error, ERROR_FORBIDDEN,
                    "Shopify does not take this client ID and secret. Copy them again, and check "
                    "that the app is released and installed on this store.");
    return connector_blame(platform, response, error);
}

static const char *access_token(Platform *platform, GError **error)
{
    if (json_get(platform->keys, "token"))
        return json_get_text(platform->keys, "token");
    if (json_get_int(json_get(platform->state, "pass"), "ends") < time(NULL) + RENEW_EARLY_S &&
        !buy_pass(platform, error))
        return NULL;
    return json_get_text(json_get(platform->state, "pass"), "token");
}

static const char *code_of(json_object *problem)
{
    return json_object_get_string(shopify_at(problem, "extensions.code")) ?: "";
}

/* Being throttled comes as HTTP 200. This makes it the 429 that it is. */
static void notice_throttle(HttpResponse *response, json_object *reply)
{
    if (!g_str_equal(code_of(json_at(json_get(reply, "errors"), 0)), "THROTTLED"))
        return;

    json_object *cost = shopify_at(reply, "extensions.cost");
    json_object *bucket = json_get(cost, "throttleStatus");
    double lacking =
        json_get_double(cost, "requestedQueryCost") - json_get_double(bucket, "currentlyAvailable");

    response->status = 429;
    response->retry_after_ms =
        CLAMP(1000 * lacking / MAX(json_get_double(bucket, "restoreRate"), 1), 0, 20000);
}

static void unwrap_money(json_object *value)
{
    JSON_FOREACH (item, value)
        unwrap_money(item);
    if (!json_object_is_type(value, json_type_object))
        return;
    json_object_object_foreach (value, key, member) {
        json_object *amount = json_get(json_get(member, "presentmentMoney"), "amount");

        if (amount)
            json_set(value, key, json_object_get(amount));
        else
            unwrap_money(member);
    }
}

/* A plan that may not see customers' details gets nulls for them, each with an error. */
static bool check_errors(json_object *reply, GError **error)
{
    JSON_FOREACH (problem, json_get(reply, "errors")) {
        bool is_denied = g_str_equal(code_of(problem), "ACCESS_DENIED");
        const char *path = json_dump(json_get(problem, "path"));

        if (!is_denied || !json_get(reply, "data") ||
            !text_matches(path, "\"(email|billing_address|shipping_address)\""))
            return fail(error, is_denied ? ERROR_FORBIDDEN : ERROR_UNAVAILABLE, "Shopify says: %s",
                        json_get_text(problem, "message") ?: code_of(problem));
    }
    JSON_FOREACH (problem, shopify_at(reply, "data.result.errors")) {
        bool may_pass = text_matches(json_get_text(problem, "code") ?: "",
                                     "^(IDEMPOTENCY_CONCURRENT_REQUEST|SERVICE_UNAVAILABLE)$");

        return fail(error, may_pass ? ERROR_UNAVAILABLE : ERROR_UNREADABLE, "Shopify says: %s",
                    json_get_text(problem, "message") ?: "no");
    }
    return true;
}

static json_object *read_reply(Platform *platform, const HttpResponse *response, json_object *reply,
                               GError **error)
{
    if (response->status == 401)
        return fail(error, ERROR_FORBIDDEN, "Shopify does not take the access token.");
    if (response->status == 402 || response->status == 423)
        return fail(error, ERROR_FORBIDDEN, "Shopify has frozen or locked this store.");
    if (response->status == 200 && !check_errors(reply, error))
        return NULL;
    if (response->status != 200 || !json_get(reply, "data"))
        return connector_blame(platform, response, error);
    unwrap_money(reply);
    return json_object_get(json_get(reply, "data"));
}

json_object *shopify_call(Platform *platform, const char *operation, json_object *variables,
                          GError **error)
{
    g_autoptr(json_object) body = json_object_new_object();
    json_set(body, "variables", variables ?: json_object_new_object());

    g_autofree char *url = g_strconcat(platform->url, API_PATH, NULL);
    g_autofree char *document = document_of(operation, error);
    if (!document)
        return NULL;
    json_set_text(body, "query", document);

    bool is_write = g_str_has_prefix(document, "mutation"), may_renew = true;
    for (int tries = 1;; tries++) {
        const char *token = access_token(platform, error);
        if (!token)
            return NULL;

        g_autofree char *header = g_strconcat("X-Shopify-Access-Token: ", token, NULL);
        const struct http_request request = {url, .headers = (const char *const[]){header, NULL},
                                             .json = json_dump(body)};
        g_autoptr(HttpResponse) response = connector_send(platform, request, is_write, error);
        g_autoptr(json_object) reply =
            response ? json_parse(response->body->str, response->body->len, NULL) : NULL;

        notice_throttle(response, reply);
        if (response && response->status == 401 && may_renew) {
            json_set(platform->state, "pass", NULL);
            may_renew = false;
        } else if (connector_repeats(platform, response, is_write, tries)) {
            g_clear_error(error);
        } else {
            return response ? read_reply(platform, response, reply, error) : NULL;
        }
    }
}

bool shopify_mutate(Platform *platform, const char *mutation, json_object *variables,
                    GError **error)
{
    g_autoptr(json_object) data = shopify_call(platform, mutation, variables, error);

    return data &&
           (json_get(data, "result") || fail(error, ERROR_UNAVAILABLE, "Shopify gave no result."));
}
