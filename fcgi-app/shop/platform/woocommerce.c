/* Connecting to WooCommerce, and reading it: its REST API v3, and WordPress's for pages. */
#include "base/secret.h"
#include "base/text.h"
#include "intake/import/platform.h"
#include "intake/import/platform_entry.h"
#include "shop/platform/woocommerce_api.h"
#include "shop/platform/woocommerce_tasks.h"

#define PAGES_PER_PAGE 20 /* a page builder's markup is large */
#define FULFILMENT_DAYS 90

static const char *space_of(const char *resource)
{
    return g_str_equal(resource, "pages") ? "wp/v2" : "wc/v3";
}

static bool is_hidden(const Platform *platform, const char *resource)
{
    return g_str_equal(resource, "pages") &&
           json_get_bool(connector_facts(platform), "hides_pages");
}

static void copy_total(Platform *platform, json_object *result)
{
    const char *total = http_last_header(platform->http, "X-WP-Total");

    if (total)
        json_set_int(result, "total", g_ascii_strtoll(total, NULL, 10));
}

static json_object *glance(Platform *platform, const char *resource, gint64 since G_GNUC_UNUSED,
                           GError **error)
{
    const char *date = g_str_equal(resource, "pages") ? "modified_gmt" : "date_modified_gmt";
    if (is_hidden(platform, resource))
        return json_object_new_object();

    g_autofree char *target =
        g_strdup_printf("%s/%s?per_page=1&orderby=modified&order=desc&_fields=id%%2C%s",
                        space_of(resource), resource, date);
    g_autoptr(json_object) entries = woo_list(platform, target, error);
    if (!entries)
        return NULL;

    json_object *result = json_object_new_object();
    json_set_int(result, "newest", connector_seconds(json_get_text(json_at(entries, 0), date)));
    copy_total(platform, result);
    return result;
}

static json_object *order_record(Platform *platform, json_object *order, GError **error)
{
    gint64 age = time(NULL) - connector_seconds(json_get_text(order, "date_created_gmt"));

    JSON_FOREACH (meta, json_get(order, "meta_data")) {
        if (!entry_says(meta, "key", "_fulfillment_status") ||
            entry_says(meta, "value", "no_fulfillments") || age > FULFILMENT_DAYS * 86400L)
            continue;

        /* The route is gone once the feature is switched off, though the meta data stay. */
        g_autoptr(GError) failure = NULL;
        json_set(order, "fulfillments",
                 woo_call(platform, &failure, "GET", NULL, "wc/v3/orders/%s/fulfillments",
                          json_get_text(order, "id")));
        if (failure && !error_is_refusal(failure))
            return fail(error, ERROR_UNAVAILABLE, "%s", failure->message);
    }
    json_set_bool(order, "refunds_itself",
                  json_get_bool(json_get(connector_facts(platform), "refunding_gateways"),
                                json_get_text(order, "payment_method") ?: ""));
    return platform_order_record(order);
}

static json_object *product_record(Platform *platform, json_object *product, GError **error)
{
    g_autofree char *route =
        g_strdup_printf("products/%" G_GINT64_FORMAT "/variations", json_get_int(product, "id"));
    json_object *variants = json_length(json_get(product, "variations"))
                                ? woo_list_all(platform, route, error)
                                : json_object_new_array();

    json_set(product, "variants", variants);
    return variants ? platform_product_record(product) : NULL;
}

/* The cart, the checkout and the account are pages too, and tell a customer nothing. */
static json_object *page_record(json_object *page)
{
    const char *html = json_get_text(json_get(page, "content"), "rendered") ?: "";
    bool is_machinery =
        entry_says(page, "slug", "sample-page") ||
        text_matches(html,
                     "wp-block-woocommerce-(cart|checkout)\\b|^\\s*<div class=\"woocommerce\">");
    json_object *record =
        json_texts("title", json_get_text(json_get(page, "title"), "rendered"), "url",
                   json_get_text(page, "link"), "html", is_machinery ? "" : html, NULL);

    json_set_int(record, "id", json_get_int(page, "id"));
    return record;
}

static json_object *record_of(Platform *platform, const struct listing *listing, json_object *entry,
                              GError **error)
{
    if (listing->is_bare)
        return json_object_get(entry);
    if (g_str_equal(listing->resource, "pages"))
        return page_record(entry);
    return g_str_equal(listing->resource, "orders") ? order_record(platform, entry, error)
                                                    : product_record(platform, entry, error);
}

static char *list_target(const struct listing *listing, int per_page, gint64 page)
{
    GString *target = g_string_new(NULL);

    g_string_printf(target, "%s/%s?per_page=%d&page=%" G_GINT64_FORMAT "&orderby=id&order=desc",
                    space_of(listing->resource), listing->resource, per_page, page);
    if (listing->since) {
        g_autofree char *time = connector_time(listing->since);
        g_string_append_uri_escaped(g_string_append(target, "&modified_after="), time, NULL, false);
    }
    JSON_FOREACH (id, listing->ids)
        g_string_append_printf(target, "%s%s",
                               id_index ? "%2C" : "&include=", json_object_get_string(id));
    if (listing->is_bare)
        g_string_append(target, "&_fields=id");
    return g_string_free(target, false);
}

/*
 * Pages are numbered, so they go by id, which no edit changes. A newcomer only makes a record come
 * twice. A deletion pulls records onto a page already read, so when the total falls we step back.
 */
static json_object *list(Platform *platform, const struct listing *listing, GError **error)
{
    bool is_large = g_str_equal(listing->resource, "pages") && !listing->is_bare;
    int per_page = is_large ? PAGES_PER_PAGE : WOO_PER_PAGE;
    gint64 page = json_get_int(listing->position, "page") ?: 1;
    g_autofree char *target = list_target(listing, per_page, page);
    g_autoptr(json_object) result = json_object_new_object();
    if (is_hidden(platform, listing->resource))
        return g_steal_pointer(&result);

    g_autoptr(json_object) entries = woo_list(platform, target, error);
    if (!entries)
        return NULL;
    copy_total(platform, result);

    gint64 total = json_get_int(result, "total");
    gint64 lost = json_get_int(listing->position, "total") - total;
    bool has_more = json_get(result, "total") ? page * per_page < total
                                              : json_length(entries) == (size_t)per_page;
    if (lost > 0 && page > 1)
        page = MAX(page - (lost + per_page - 1) / per_page, 1);
    else
        page = has_more ? page + 1 : 0;
    if (page) {
        json_set(result, "next", json_object_new_object());
        json_set_int(json_get(result, "next"), "page", page);
        json_set_int(json_get(result, "next"), "total", total);
    }

    JSON_FOREACH (entry, entries) {
        if (!entry_append(result, "records", record_of(platform, listing, entry, error)))
            return NULL;
    }
    return g_steal_pointer(&result);
}

static bool inspect(Platform *platform, json_object *writes, json_object *facts, GError **error)
{
    if (!woo_find_way_in(platform, error))
        return false;

    /* An empty batch changes nothing, and needs the right to. */
    if (json_get_bool(writes, "orders") || json_get_bool(writes, "stock")) {
        g_autoptr(json_object) allowed =
            woo_call(platform, error, "POST", json_object_new_object(), "wc/v3/products/batch");
        if (!allowed) {
            g_prefix_error(error, "Give the key the permission Read/Write. ");
            return false;
        }
    }

    /* A shop can do without any of these, so only a fault is a failure. */
    const char *routes[] = {"wc/v3/data/currencies/current", "wc/v3/payment_gateways",
                            "wp/v2/pages?per_page=1&_fields=id"};
    g_autoptr(json_object) replies = json_object_new_array();
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autoptr(GError) failure = NULL;

        json_object_array_add(replies, woo_call(platform, &failure, "GET", NULL, "%s", routes[i]));
        if (failure && !error_is_refusal(failure))
            return fail(error, ERROR_UNAVAILABLE, "%s", failure->message);
    }

    json_set_text(facts, "web_address", platform->url);
    json_set_text(facts, "currency", json_get_text(json_at(replies, 0), "code"));
    json_set(facts, "refunding_gateways", json_object_new_object());
    JSON_FOREACH (gateway, json_at(replies, 1)) {
        JSON_FOREACH (feature, json_get(gateway, "method_supports")) {
            if (g_strcmp0(json_object_get_string(feature), "refunds") == 0)
                json_set_bool(json_get(facts, "refunding_gateways"),
                              json_get_text(gateway, "id") ?: "-", true);
        }
    }
    json_set_bool(facts, "hides_pages", !json_at(replies, 2));
    if (!json_at(replies, 2))
        connector_note(facts, "WordPress does not show its pages to programs, so policies are not "
                              "read. Add them under Knowledge.");
    return true;
}

/*
 * WooCommerce switches a webhook off after seven failures, and again after one more if it is only
 * switched back on, so such a one is replaced. The name tells which secret a webhook has.
 */
static bool subscribe(Platform *platform, const char *address, GError **error)
{
    static const char *const topics[] = {"order.created",   "order.updated",   "order.deleted",
                                         "product.created", "product.updated", "product.deleted"};
    const char *secret = json_get_text(platform->state, "webhook_secret");
    g_autofree char *hash = secret_hash(secret), *name = g_strdup_printf("shopdesk %.8s", hash);
    g_autoptr(json_object) hooks = woo_list_all(platform, "webhooks", error);
    g_autoptr(json_object) working = json_object_new_object();

    JSON_FOREACH (hook, hooks) {
        if (!entry_says(hook, "delivery_url", address) ||
            !g_str_has_prefix(entry_text(hook, "name") ?: "", "shopdesk "))
            continue;
        if (entry_says(hook, "name", name) && entry_says(hook, "status", "active")) {
            json_set_bool(working, json_get_text(hook, "topic") ?: "", true);
            continue;
        }
        g_autoptr(json_object) gone =
            woo_call(platform, error, "DELETE", NULL,
                     "wc/v3/webhooks/%" G_GINT64_FORMAT "?force=true", json_get_int(hook, "id"));
        if (!gone)
            return false;
    }
    for (size_t i = 0; hooks && i < G_N_ELEMENTS(topics); i++) {
        if (json_get(working, topics[i]))
            continue;
        g_autoptr(json_object) made =
            woo_call(platform, error, "POST",
                     json_texts("name", name, "topic", topics[i], "delivery_url", address, "secret",
                                secret, NULL),
                     "wc/v3/webhooks");
        if (!made)
            return false;
    }
    return hooks;
}

const struct connector connector_woocommerce = {
    .name = "woocommerce",
    .title = "WooCommerce",
    .signature_header = "X-WC-Webhook-Signature",
    .topic_header = "X-WC-Webhook-Topic",
    .inspect = inspect,
    .glance = glance,
    .list = list,
    .subscribe = subscribe,
    .cancel = woo_cancel,
    .readdress = woo_readdress,
    .refund = woo_refund,
    .move_stock = woo_move_stock,
};
