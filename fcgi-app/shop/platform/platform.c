#include "shop/platform/platform.h"

#include <string.h>

#include "base/text.h"

const struct connector *platform_connector(const char *name)
{
    static const struct connector *const connectors[] = {&connector_shopify,
                                                         &connector_woocommerce};

    for (size_t i = 0; i < G_N_ELEMENTS(connectors); i++) {
        if (g_strcmp0(connectors[i]->name, name) == 0)
            return connectors[i];
    }
    return NULL;
}

/* People paste the address of whichever page of their shop's admin they have open. */
static char *shop_url(const struct connector *connector, const char *address, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdup(address ?: ""));
    g_autofree char *store = text_find(typed, "admin\\.shopify\\.com/store/([a-z0-9-]+)");
    g_autofree char *full = store ? g_strdup_printf("https://%s.myshopify.com", store)
                            : strstr(typed, "://") ? g_strdup(typed)
                                                   : g_strconcat("https://", typed, NULL);
    g_autoptr(GUri) uri =
        g_uri_parse(full, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    const char *scheme = uri ? g_uri_get_scheme(uri) : "";

    if (!text_matches(scheme, "^https?$") || g_uri_get_userinfo(uri) ||
        !text_matches(g_uri_get_host(uri) ?: "", "^[\\w.:-]+$") || strchr(typed, ' '))
        return fail(error, ERROR_INVALID, "Write the shop's address like %s.",
                    connector == &connector_shopify ? "https://my-shop.myshopify.com"
                                                    : "https://shop.example.com");

    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    bool is_shopify = connector == &connector_shopify;
    if (is_shopify && !platform_is_loopback(host) &&
        !(g_str_equal(scheme, "https") && g_str_has_suffix(host, ".myshopify.com")))
        return fail(error, ERROR_INVALID,
                    "Give the address that ends in .myshopify.com. Shopify shows it under "
                    "Settings, Domains.");

    g_autofree char *path =
        text_rewrite(g_strdup(is_shopify ? "" : g_uri_get_path(uri)),
                     "/(wp-admin|wp-json|wp-login\\.php|index\\.php)(/.*)?$|/+$", "");
    bool is_usual_port = g_uri_get_port(uri) == (g_str_equal(scheme, "https") ? 443 : 80);
    return g_uri_join(G_URI_FLAGS_ENCODED, scheme, NULL, host,
                      is_usual_port ? -1 : g_uri_get_port(uri), path, NULL, NULL);
}

bool platform_is_loopback(const char *host)
{
    return text_matches(host, "^(localhost|127\\.\\d+\\.\\d+\\.\\d+|::1)$");
}

static bool add_key(json_object *keys, const char *name, const char *typed, GError **error)
{
    g_autofree char *key = g_strstrip(g_strdup(typed ?: ""));

    if (!text_matches(key, "\\A[!-~]*\\z"))
        return fail(error, ERROR_INVALID,
                    "A key holds a space or a strange character. Copy it again.");
    if (*key)
        json_set_text(keys, name, key);
    return true;
}

json_object *platform_describe(const char *name, const char *address, const char *key,
                               const char *secret, const char *token, GError **error)
{
    const struct connector *connector = platform_connector(name);
    if (!connector)
        return fail(error, ERROR_INVALID, "Choose woocommerce or shopify.");

    g_autofree char *url = shop_url(connector, address, error);
    g_autoptr(json_object) keys = json_object_new_object();
    bool is_shopify = connector == &connector_shopify;

    if (!url || !add_key(keys, "key", key, error) || !add_key(keys, "secret", secret, error) ||
        !add_key(keys, "token", is_shopify ? token : NULL, error))
        return NULL;
    if (!json_get(keys, "token") && !(json_get(keys, "key") && json_get(keys, "secret")))
        return fail(error, ERROR_INVALID, "%s",
                    is_shopify ? "Shopify needs a client ID and its secret, or else a token."
                               : "WooCommerce needs a consumer key and its secret.");

    json_object *state = json_texts("name", name, "url", url, NULL);
    json_set(state, "keys", g_steal_pointer(&keys));
    return state;
}

bool platform_is_set(const Settings *settings)
{
    return settings->woocommerce_url || settings->shopify_url;
}

bool platform_adopt(const Settings *settings, Db *db, GError **error)
{
    if (!platform_is_set(settings))
        return true;

    g_autoptr(json_object) state =
        settings->shopify_url
            ? platform_describe("shopify", settings->shopify_url, settings->shopify_client_id,
                                settings->shopify_client_secret, settings->shopify_token, error)
            : platform_describe("woocommerce", settings->woocommerce_url, settings->woocommerce_key,
                                settings->woocommerce_secret, NULL, error);
    if (!state) {
        g_prefix_error(error, "%s_URL: ", settings->shopify_url ? "SHOPIFY" : "WOOCOMMERCE");
        return false;
    }
    return db_run(db, "select intake.connect_from_settings($1, $2, $3)",
                  DB_ARGS(json_get_text(state, "name"), json_get_text(state, "url"),
                          json_dump(json_get(state, "keys"))),
                  error);
}

Platform *platform_new(json_object *state)
{
    const struct connector *connector = platform_connector(json_get_text(state, "name"));
    if (!connector)
        return NULL;

    Platform *platform = g_new(Platform, 1);
    *platform = (Platform){connector, json_object_get(state), json_get_text(state, "url"),
                           json_get(state, "keys"), http_new()};
    return platform;
}

void platform_free(Platform *platform)
{
    json_object_put(platform->state);
    http_free(platform->http);
    g_free(platform);
}

bool platform_inspect(Platform *platform, json_object *writes, GError **error)
{
    json_object *facts = json_object_new_object();

    json_set(facts, "notes", json_object_new_array());
    json_set(platform->state, "facts", facts);
    return platform->connector->inspect(platform, writes, facts, error);
}

const char *platform_stamp(const Platform *platform)
{
    return json_get_text(platform->state, "connected_at");
}

const char *platform_trouble(const GError *error)
{
    return g_error_matches(error, SHOPDESK_ERROR, ERROR_INTERNAL) ? error_public_message(error)
                                                                  : error->message;
}
