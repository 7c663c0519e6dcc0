#include "shop/platform/woocommerce_api.h"

#include <string.h>

#include "base/text.h"
#include "clients/oauth1.h"

/* A refusal, though it comes as HTTP 500. */
#define DECLINED "woocommerce_rest_cannot_create_order_refund"

/* `target` is a route with its query. Only WooCommerce's own routes may be shown the key. */
static HttpResponse *send_once(Platform *platform, const char *method, const char *target,
                               json_object *body, GError **error)
{
    const char *key = json_get_text(platform->keys, "key");
    const char *secret = json_get_text(platform->keys, "secret");
    bool is_plain = json_get_bool(connector_facts(platform), "has_plain_permalinks");
    bool is_keyed = g_str_has_prefix(target, "wc/");
    bool is_signed = is_keyed && json_get_bool(connector_facts(platform), "needs_signature");

    g_auto(GStrv) parts = g_strsplit(target, "?", 2);
    g_autofree char *route = g_uri_escape_string(parts[0], NULL, false);
    g_autofree char *base =
        g_strconcat(platform->url, is_plain ? "/index.php" : "", "/wp-json/", parts[0], NULL);
    g_autoptr(GString) query = g_string_new(parts[1]);
    if (is_plain)
        g_string_append_printf(query, "%srest_route=%%2F%s", query->len ? "&" : "", route);

    g_autofree char *sent =
        is_signed ? oauth1_sign(method, base, query->str, key, secret) : g_strdup(query->str);
    g_autofree char *url = g_strconcat(base, *sent ? "?" : "", sent, NULL);
    g_autofree char *login = g_strconcat(key, ":", secret, NULL);
    g_autofree char *encoded = g_base64_encode((guchar *)login, strlen(login));
    g_autofree char *basic = g_strconcat("Authorization: Basic ", encoded, NULL);
    const char *headers[] = {"Cache-Control: no-cache", is_keyed && !is_signed ? basic : NULL,
                             NULL};
    const struct http_request request = {url, method, .headers = headers,
                                         .json = body ? json_dump(body) : NULL};

    return connector_send(platform, request, !g_str_equal(method, "GET"), error);
}

static void *explain(Platform *platform, const HttpResponse *response, json_object *reply,
                     GError **error)
{
    const char *code = json_get_text(reply, "code");
    g_autofree char *said = text_shorten(json_get_text(reply, "message") ?: "", 300);

    if (!code || response->status == 429 ||
        (response->status >= 500 && !g_str_equal(code, DECLINED)))
        return connector_blame(platform, response, error);
    if (g_str_equal(code, "woocommerce_rest_cannot_view"))
        return fail(error, ERROR_FORBIDDEN,
                    "WooCommerce does not know this consumer key, or the user it belongs to may "
                    "not manage the shop.");
    if (g_str_equal(code, "rest_no_route"))
        return fail(error, ERROR_UNREADABLE,
                    "%s is a WordPress site, but WooCommerce is not active.", platform->url);
    return fail(error, response->status == 401 ? ERROR_FORBIDDEN : ERROR_UNREADABLE,
                "WooCommerce says: %s%s", said,
                strstr(said, "Invalid signature")
                    ? " Check the secret, and that the address is the one in WordPress's settings."
                    : "");
}

json_object *woo_call(Platform *platform, GError **error, const char *method, json_object *body,
                      const char *format, ...)
{
    g_autoptr(json_object) sent = body;
    va_list args;
    va_start(args, format);
    g_autofree char *target = g_strdup_vprintf(format, args);
    va_end(args);

    for (int tries = 1;; tries++) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(HttpResponse) response = send_once(platform, method, target, sent, &failure);

        if (connector_repeats(platform, response, !g_str_equal(method, "GET"), tries))
            continue;
        if (!response) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }

        g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
        if (reply && response->status / 100 == 2)
            return g_steal_pointer(&reply);
        return explain(platform, response, reply, error);
    }
}

/* Anything but a list, taken for an empty one, would read as "all deleted". */
json_object *woo_list(Platform *platform, const char *target, GError **error)
{
    g_autoptr(json_object) entries = woo_call(platform, error, "GET", NULL, "%s", target);

    if (entries && !json_object_is_type(entries, json_type_array))
        return connector_blame(platform, &(HttpResponse){.status = 200}, error);
    return g_steal_pointer(&entries);
}

json_object *woo_list_all(Platform *platform, const char *route, GError **error)
{
    g_autoptr(json_object) all = json_object_new_array();

    for (size_t page = 1; json_length(all) == (page - 1) * WOO_PER_PAGE; page++) {
        g_autofree char *target = g_strdup_printf(
            "wc/v3/%s?per_page=%d&page=%zu&orderby=id&order=asc", route, WOO_PER_PAGE, page);
        g_autoptr(json_object) entries = woo_list(platform, target, error);

        if (!entries)
            return NULL;
        JSON_FOREACH (entry, entries)
            json_object_array_add(all, json_object_get(entry));
    }
    return g_steal_pointer(&all);
}

static bool try_way(Platform *platform, bool is_plain, bool is_signed, GError **error)
{
    json_set_bool(connector_facts(platform), "has_plain_permalinks", is_plain);
    json_set_bool(connector_facts(platform), "needs_signature", is_signed);

    g_autoptr(json_object) orders = woo_list(platform, "wc/v3/orders?per_page=1&_fields=id", error);
    return orders;
}

/* Basic authentication needs HTTPS, and a server that passes its header on to PHP. */
static bool try_keys(Platform *platform, bool is_plain, GError **error)
{
    if (!g_str_has_prefix(platform->url, "https:"))
        return try_way(platform, is_plain, true, error);
    if (try_way(platform, is_plain, false, error))
        return true;
    if ((*error)->code != ERROR_FORBIDDEN || !try_way(platform, is_plain, true, NULL))
        return false;
    g_clear_error(error);
    return true;
}

bool woo_find_way_in(Platform *platform, GError **error)
{
    g_autoptr(GError) usual = NULL;
    g_autoptr(GError) plain = NULL;

    if (try_keys(platform, false, &usual))
        return true;

    bool got_a_page =
        usual->code != ERROR_FORBIDDEN && http_last_header(platform->http, "Content-Type");
    if (got_a_page && try_keys(platform, true, &plain))
        return true;
    g_propagate_error(error, plain && plain->code == ERROR_FORBIDDEN ? g_steal_pointer(&plain)
                                                                     : g_steal_pointer(&usual));
    return false;
}
