/* Shopify's Admin GraphQL API. The queries are in data/platforms/shopify.graphql. */
#include <math.h>
#include <string.h>

#include "intake/import/platform.h"
#include "intake/import/platform_entry.h"
#include "shop/platform/shopify_api.h"

#define IDS_AT_ONCE 25
#define RECENT_ORDER_DAYS 60 /* what Shopify shows without read_all_orders */
#define JOB_POLLS 20
#define JOB_POLL_MS 500

static const char *text_at(json_object *data, const char *path)
{
    return json_object_get_string(shopify_at(data, path));
}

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

static json_object *gid_of(const char *type, const char *number)
{
    g_autofree char *gid = g_strdup_printf("gid://shopify/%s/%s", type, number);

    return json_object_new_string(gid);
}

/* The variables {id} of a task's order. */
static json_object *about_order(json_object *task)
{
    json_object *variables = json_object_new_object();

    json_set(variables, "id", gid_of("Order", json_get_text(task, "order")));
    return variables;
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
    json_set_int(result, "newest", connector_seconds(text_at(data, "newest.nodes.updatedAt")));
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
            entry_append(
                result, "touched",
                json_object_new_int64(number_of(text_at(level, "item.variants.nodes.product.id"))));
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
                         gid_of(is_orders(listing->resource) ? "Order" : "Product",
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

    json_set_text(facts, "currency", text_at(data, "shop.currencyCode"));
    json_set_text(facts, "web_address", text_at(data, "shop.primaryDomain.url"));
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

static bool succeeds(Platform *platform, const char *mutation, json_object *variables,
                     GError **error)
{
    g_autoptr(json_object) data = shopify_call(platform, mutation, variables, error);

    return data &&
           (json_get(data, "result") || fail(error, ERROR_UNAVAILABLE, "Shopify gave no result."));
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
        if (!is_there && !succeeds(platform, "Subscribe",
                                   json_texts("topic", topics[i], "uri", address, NULL), error))
            return false;
    }
    return data;
}

/* Shopify cancels in a job of its own, and refuses to cancel twice. */
static bool cancel(Platform *platform, json_object *task, GError **error)
{
    json_object *variables = about_order(task);
    json_set_bool(variables, "refund", json_get(task, "amount"));

    g_autoptr(json_object) begun = shopify_call(platform, "Cancel", variables, error);
    if (!begun)
        return false;
    for (int polls = 0; polls < JOB_POLLS && connector_pause(platform, polls ? JOB_POLL_MS : 0);
         polls++) {
        g_autoptr(GError) failure = NULL;

        variables = about_order(task);
        json_set_text(variables, "job", text_at(begun, "result.job.id"));
        g_autoptr(json_object) data = shopify_call(platform, "Cancellation", variables, &failure);
        if (!data)
            return fail(error, ERROR_UNAVAILABLE, "%s", failure->message);
        if (shopify_at(data, "order.cancelledAt"))
            return true;
        if (json_get_bool(json_get(data, "job"), "done"))
            break;
    }
    return fail(error, ERROR_UNAVAILABLE, "Shopify has not yet cancelled the order.");
}

/* The address is replaced whole, so whom it is for is sent again. */
static bool readdress(Platform *platform, json_object *task, GError **error)
{
    g_autoptr(json_object) data = shopify_call(platform, "Recipient", about_order(task), error);
    if (!data)
        return false;

    json_object *variables = about_order(task), *address = json_object_new_object();
    COPY(address, shopify_at(data, "order.shippingAddress"), "firstName", "firstName", "lastName",
         "lastName", "company", "company", "phone", "phone");
    json_set_text(address, "address2", "");
    COPY(address, json_get(task, "address"), "address1", "address1", "address2", "address2", "city",
         "city", "provinceCode", "region", "zip", "postcode", "countryCode", "country");
    json_set(variables, "address", address);
    return succeeds(platform, "Readdress", variables, error);
}

/* Shopify would answer a person's "try again" with the first refusal, so each round has a key. */
static json_object *with_key(json_object *task)
{
    g_autofree char *key =
        g_strdup_printf("%s-%s", json_get_text(task, "key"), json_get_text(task, "round"));

    return json_texts("key", key, NULL);
}

/* No currency has more than three decimals. */
static gint64 thousandths(json_object *holder)
{
    return llround(json_get_double(holder, "amount") * 1000);
}

static gint64 left_of(json_object *payment, json_object *transactions)
{
    gint64 left = thousandths(payment);

    if (!entry_says(payment, "status", "success") ||
        !(entry_says(payment, "kind", "sale") || entry_says(payment, "kind", "capture")))
        return 0;
    JSON_FOREACH (other, transactions) {
        if (entry_says(other, "kind", "refund") &&
            (entry_says(other, "status", "success") || entry_says(other, "status", "pending")) &&
            entry_says(json_get(other, "parentTransaction"), "id", json_get_text(payment, "id")))
            left -= thousandths(other);
    }
    return left;
}

/* The money goes back to the payments that it came from, in their order. */
static bool send_refund(Platform *platform, json_object *task, json_object *transactions,
                        GError **error)
{
    g_autofree char *note = g_strdup_printf("Customer service, %s", json_get_text(task, "mark"));
    g_autoptr(json_object) order = gid_of("Order", json_get_text(task, "order"));
    g_autoptr(json_object) variables = with_key(task);
    json_object *input = json_texts("orderId", json_object_get_string(order), "note", note,
                                    "currency", json_get_text(task, "currency"), NULL);
    gint64 due = thousandths(task);

    json_set(variables, "input", input);
    JSON_FOREACH (payment, transactions) {
        gint64 part = MIN(due, left_of(payment, transactions));
        g_autofree char *amount =
            g_strdup_printf("%" G_GINT64_FORMAT ".%03d", part / 1000, (int)(part % 1000));

        if (part <= 0)
            continue;
        entry_append(input, "transactions",
                     json_texts("orderId", json_object_get_string(order), "kind", "REFUND",
                                "parentId", json_get_text(payment, "id"), "gateway",
                                json_get_text(payment, "gateway"), "amount", amount, NULL));
        due -= part;
    }
    if (due || !json_get(input, "transactions"))
        return fail(error, ERROR_UNREADABLE, "The order's payments cannot take this much back.");
    return succeeds(platform, "Refund", g_steal_pointer(&variables), error);
}

/* Shopify keeps a refund that its gateway has refused, so the outcome is read afterwards. */
static bool refund(Platform *platform, json_object *task, GError **error)
{
    if (!json_get_bool(task, "is_booked")) {
        g_autoptr(json_object) before =
            shopify_call(platform, "Payments", about_order(task), error);

        if (!before ||
            !send_refund(platform, task, shopify_at(before, "order.transactions"), error))
            return false;
    }

    g_autoptr(json_object) after = shopify_call(platform, "Payments", about_order(task), NULL);
    JSON_FOREACH (each, shopify_at(after, "order.refunds")) {
        if (!strstr(json_get_text(each, "note") ?: "", json_get_text(task, "mark")))
            continue;
        JSON_FOREACH (payment, shopify_at(each, "transactions.nodes")) {
            if (entry_says(payment, "status", "failure") || entry_says(payment, "status", "error"))
                return fail(error, ERROR_UNREADABLE, "The payment provider refused the refund.");
        }
        return true;
    }
    return fail(error, ERROR_UNAVAILABLE, "Shopify has not yet shown the refund.");
}

/* At the shop's primary location if that stocks the item, and otherwise at the first that does. */
static bool move_stock(Platform *platform, json_object *task, GError **error)
{
    const char *item = json_get_text(task, "holder"), *location = NULL;
    g_autoptr(json_object) data =
        shopify_call(platform, "Shelves", json_texts("id", item, NULL), error);
    if (!data)
        return false;

    JSON_FOREACH (level, shopify_at(data, "inventoryItem.inventoryLevels.nodes")) {
        if (!location || !g_strcmp0(text_at(level, "location.id"), text_at(data, "location.id")))
            location = text_at(level, "location.id");
    }
    if (!location || !json_get_bool(json_get(data, "inventoryItem"), "tracked"))
        return fail(error, ERROR_UNREADABLE, "Shopify no longer counts this stock.");

    json_object *variables = with_key(task);
    json_set_text(variables, "item", item);
    json_set_text(variables, "location", location);
    json_set_int(variables, "delta", json_get_int(task, "quantity"));
    return succeeds(platform, "MoveStock", variables, error);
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
    .cancel = cancel,
    .readdress = readdress,
    .refund = refund,
    .move_stock = move_stock,
};
