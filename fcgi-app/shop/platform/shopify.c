/* Connecting to Shopify, and reading it. The queries are in data/platforms/shopify.graphql. */
#include <string.h>

#include "intake/import/platform.h"
#include "intake/import/platform_entry.h"
#include "shop/platform/shopify_api.h"
#include "shop/platform/shopify_tasks.h"

#define IDS_AT_ONCE 25
#define RECENT_ORDER_DAYS 60 /* what Shopify shows without read_all_orders */

/* 123 of "gid://shopify/Order/123". */
static gint64 number_of(const char *gid)
{
    const char *slash = gid ? strrchr(gid, '/') : NULL;

    return slash ? g_ascii_strtoll(slash + 1, NULL, 10) : 0;
}

static void shorten_id(json_object *node)
{
    json_set_int(node, "id", number_of(json_get_text(node, "id")));
}

static json_object *changed_since(gint64 since)
{
    g_autofree char *time = connector_time(since);
    g_autofree char *query = g_strdup_printf("updated_at:>'%s'", time);

    return json_texts("query", since ? query : NULL, NULL);
}

static bool is_orders(const char *resource)
{
    return g_str_equal(resource, "orders");
}

/* Runs ListOrders or ListProducts, say, for the verb "List". */
static json_object *call_for(Platform *platform, const char *verb, const char *resource,
                             json_object *variables, GError **error)
{
    g_autofree char *name = g_strconcat(verb, is_orders(resource) ? "Orders" : "Products", NULL);

    return shopify_call(platform, name, variables, error);
}

static const char *next_cursor(json_object *connection)
{
    json_object *page = json_get(connection, "pageInfo");

    return json_get_bool(page, "hasNextPage") ? json_get_text(page, "endCursor") : NULL;
}

/* All the nodes of a connection, given its first page or none. Takes the variables over. */
static json_object *all_nodes(Platform *platform, const char *operation, json_object *variables,
                              json_object *first, GError **error)
{
    g_autoptr(json_object) asked = variables;
    g_autoptr(json_object) nodes = json_object_new_array();
    g_autoptr(json_object) data = NULL;

    for (json_object *page = first;; page = shopify_at(data, "owner.more")) {
        JSON_FOREACH (node, json_get(page, "nodes"))
            json_object_array_add(nodes, json_object_get(node));
        if ((first || data) && !next_cursor(page))
            return g_steal_pointer(&nodes);

        json_set_text(asked, "after", next_cursor(page));
        json_object_put(data);
        if (!(data = shopify_call(platform, operation, json_object_get(asked), error)))
            return NULL;
    }
}

/* Policies have no order and no pages, and their kind stands for an id. */
static json_object *list_policies(Platform *platform, GError **error)
{
    g_autoptr(json_object) result = json_object_new_object();
    g_autoptr(json_object) data = NULL;
    gint64 newest = 0;

    if (json_get_bool(connector_facts(platform), "shows_policies") &&
        !(data = shopify_call(platform, "Policies", NULL, error)))
        return NULL;
    JSON_FOREACH (policy, shopify_at(data, "shop.shopPolicies")) {
        json_object *record = entry_append(result, "records", json_object_new_object());

        COPY(record, policy, "title", "title", "url", "url", "html", "body");
        json_set_int(record, "id", g_str_hash(json_get_text(policy, "type") ?: ""));
        newest = MAX(newest, connector_seconds(json_get_text(policy, "updatedAt")));
    }
    json_set_int(result, "newest", newest);
    json_set_int(result, "total", json_length(json_get(result, "records")));
    return g_steal_pointer(&result);
}

/* A change of stock need not move its product's date, so the locations are asked too. */
static json_object *glance(Platform *platform, const char *resource, gint64 since, GError **error)
{
    if (g_str_equal(resource, "pages"))
        return list_policies(platform, error);

    g_autoptr(json_object) data = call_for(
        platform, "Glance", resource, is_orders(resource) ? NULL : changed_since(since), error);
    if (!data)
        return NULL;

    json_object *result = json_object_new_object();
    json_set_int(result, "newest", connector_seconds(shopify_text(data, "newest.nodes.updatedAt")));
    COPY(result, json_get(data, "total"), "total", "count");
    JSON_FOREACH (location, shopify_at(data, "locations.nodes")) {
        if (json_length(shopify_at(location, "inventoryLevels.nodes"))) {
            json_set_int(result, "newest", http_last_date(platform->http));
            entry_append(result, "restocked", json_object_get(json_get(location, "id")));
        }
    }
    return result;
}

static bool add_touched(Platform *platform, gint64 since, json_object *result, GError **error)
{
    g_autoptr(json_object) seen = glance(platform, "products", since, error);

    JSON_FOREACH (location, json_get(seen, "restocked")) {
        json_object *variables = changed_since(since);
        json_set(variables, "id", json_object_get(location));

        g_autoptr(json_object) levels = all_nodes(platform, "MovedStock", variables, NULL, error);
        if (!levels)
            return false;
        JSON_FOREACH (level, levels)
            entry_append(result, "touched",
                         json_object_new_int64(
                             number_of(shopify_text(level, "item.variants.nodes.product.id"))));
    }
    return seen;
}

static json_object *record_of(Platform *platform, const char *resource, json_object *node,
                              GError **error)
{
    const char *key = is_orders(resource) ? "line_items" : "variants";
    json_object *parts =
        all_nodes(platform, is_orders(resource) ? "MoreOfOrders" : "MoreOfProducts",
                  json_texts("id", json_get_text(node, "id"), NULL), json_get(node, key), error);
    if (!parts)
        return NULL;

    json_set(node, key, parts);
    shorten_id(node);
    if (!is_orders(resource)) {
        JSON_FOREACH (variant, parts)
            shorten_id(variant);
        return platform_product_record(node);
    }

    bool is_manual = false;
    JSON_FOREACH (payment, json_get(node, "transactions"))
        is_manual |= json_get_bool(payment, "manualPaymentGateway") &&
                     entry_says(payment, "status", "success");
    json_set_bool(node, "refunds_itself", !is_manual);
    return platform_order_record(node);
}

/* Sets the result's "next", and returns the data. */
static json_object *fetch_page(Platform *platform, const struct listing *listing,
                               json_object *result, GError **error)
{
    if (listing->ids) {
        json_object *variables = json_object_new_object();
        size_t at = json_object_get_int64(listing->position);
        size_t end = MIN(at + IDS_AT_ONCE, json_length(listing->ids));

        for (; at < end; at++)
            entry_append(variables, "ids",
                         shopify_gid(is_orders(listing->resource) ? "Order" : "Product",
                                     json_object_get_string(json_at(listing->ids, at))));
        if (end < json_length(listing->ids))
            json_set_int(result, "next", end);
        return call_for(platform, "Get", listing->resource, variables, error);
    }

    json_object *variables =
        listing->is_bare ? json_object_new_object() : changed_since(listing->since);
    json_set(variables, "after", json_object_get(listing->position));

    json_object *data = call_for(platform, listing->is_bare ? "Count" : "List", listing->resource,
                                 variables, error);
    json_set_text(result, "next", next_cursor(json_get(data, "found")));
    COPY(result, json_get(data, "total"), "total", "count");
    return data;
}

static json_object *list(Platform *platform, const struct listing *listing, GError **error)
{
    if (g_str_equal(listing->resource, "pages"))
        return list_policies(platform, error);

    g_autoptr(json_object) result = json_object_new_object();
    g_autoptr(json_object) data = fetch_page(platform, listing, result, error);
    if (!data)
        return NULL;

    JSON_FOREACH (node, json_get(json_get(data, "found") ?: data, "nodes")) {
        if (!json_get(node, "id"))
            continue;
        if (listing->is_bare)
            shorten_id(entry_append(result, "records", json_object_get(node)));
        else if (!entry_append(result, "records",
                               record_of(platform, listing->resource, node, error)))
            return NULL;
    }
    if (listing->since && !listing->position && !is_orders(listing->resource) &&
        !add_touched(platform, listing->since, result, error))
        return NULL;
    return g_steal_pointer(&result);
}

/* The right to write includes the right to read. */
static bool has_scope(json_object *data, const char *scope)
{
    g_autofree char *wider = g_strconcat("write", strchr(scope, '_'), NULL);

    JSON_FOREACH (granted, shopify_at(data, "currentAppInstallation.accessScopes")) {
        if (entry_says(granted, "handle", scope) || entry_says(granted, "handle", wider))
            return true;
    }
    return false;
}

static bool inspect(Platform *platform, json_object *writes, json_object *facts, GError **error)
{
    /* A token keeps the scopes that the app had when it was bought. */
    json_set(platform->state, "pass", NULL);

    g_autoptr(json_object) data = shopify_call(platform, "Inspect", NULL, error);
    if (!data)
        return false;

    const char *const needed[] = {
        json_get_bool(writes, "orders") ? "write_orders" : "read_orders", "read_products",
        json_get_bool(writes, "stock") ? "write_inventory" : "read_inventory"};
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (!has_scope(data, needed[i]))
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", needed[i]);
    }
    if (missing->len)
        return fail(error, ERROR_FORBIDDEN,
                    "The app lacks a permission: %s. Add it to the app's scopes, release that "
                    "version, and approve it in the store.",
                    missing->str);

    json_set_text(facts, "currency", shopify_text(data, "shop.currencyCode"));
    json_set_text(facts, "web_address", shopify_text(data, "shop.primaryDomain.url"));
    json_set_bool(facts, "shows_policies", has_scope(data, "read_legal_policies"));
    if (!json_get_bool(facts, "shows_policies"))
        connector_note(facts, "Policies are not read, as the app lacks read_legal_policies.");
    if (!has_scope(data, "read_all_orders")) {
        json_set_int(facts, "order_days", RECENT_ORDER_DAYS);
        connector_note(facts, "Orders older than 60 days are not read, as the app lacks "
                              "read_all_orders.");
    }

    /* Which scope the locations need has changed over time, so Shopify is left to name it. */
    g_autoptr(json_object) seen = glance(platform, "products", 0, error);
    return seen;
}

static bool subscribe(Platform *platform, const char *address, GError **error)
{
    static const char *const topics[] = {"ORDERS_UPDATED",  "ORDERS_DELETE",
                                         "PRODUCTS_CREATE", "PRODUCTS_UPDATE",
                                         "PRODUCTS_DELETE", "INVENTORY_LEVELS_UPDATE"};
    if (!json_get(platform->keys, "secret"))
        return fail(error, ERROR_UNREADABLE,
                    "Shopify signs webhooks with the app's secret, and only a token was given.");

    g_autoptr(json_object) data =
        shopify_call(platform, "Subscriptions", json_texts("uri", address, NULL), error);
    for (size_t i = 0; data && i < G_N_ELEMENTS(topics); i++) {
        bool is_there = false;

        JSON_FOREACH (each, shopify_at(data, "webhookSubscriptions.nodes"))
            is_there |= entry_says(each, "topic", topics[i]);
        if (!is_there &&
            !shopify_mutate(platform, "Subscribe",
                            json_texts("topic", topics[i], "uri", address, NULL), error))
            return false;
    }
    return data;
}

const struct connector connector_shopify = {
    .name = "shopify",
    .title = "Shopify",
    .signature_header = "X-Shopify-Hmac-SHA256",
    .topic_header = "X-Shopify-Topic",
    .inspect = inspect,
    .glance = glance,
    .list = list,
    .subscribe = subscribe,
    .cancel = shopify_cancel,
    .readdress = shopify_readdress,
    .refund = shopify_refund,
    .move_stock = shopify_move_stock,
};
