#include "shop/platform/woocommerce_tasks.h"

#include <string.h>

#include "intake/import/platform_entry.h"
#include "shop/platform/woocommerce_api.h"

#define MOVEMENT_KEY "_shopdesk_movement"

/* WooCommerce books a refund before it asks the gateway, so a booked one may not have been paid. */
static bool confirm_refund(Platform *platform, json_object *task, GError **error)
{
    g_autofree char *route = g_strdup_printf("orders/%s/refunds", json_get_text(task, "order"));
    g_autoptr(json_object) refunds = woo_list_all(platform, route, error);

    JSON_FOREACH (each, refunds) {
        if (strstr(json_get_text(each, "reason") ?: "", json_get_text(task, "mark")) &&
            json_get_bool(each, "refunded_payment"))
            return true;
    }
    return refunds &&
           fail(error, ERROR_UNAVAILABLE,
                "WooCommerce has booked the refund, but its gateway has not confirmed it.");
}

/*
 * The mark is in the reason, since meta data are saved only after the money has gone. No line is
 * named, so nothing is restocked: a cancellation does that, and returned goods are booked apart.
 */
bool woo_refund(Platform *platform, json_object *task, GError **error)
{
    if (json_get_bool(task, "is_booked"))
        return confirm_refund(platform, task, error);
    if (!json_get(task, "amount"))
        return fail(error, ERROR_UNREADABLE, "This order's payment method cannot send money back.");

    g_autofree char *reason = g_strdup_printf("Customer service, %s", json_get_text(task, "mark"));
    json_object *body = json_texts("amount", json_get_text(task, "amount"), "reason", reason, NULL);
    json_set_bool(body, "api_refund", true);
    json_set_bool(body, "api_restock", false);

    g_autoptr(json_object) made = woo_call(platform, error, "POST", body, "wc/v3/orders/%s/refunds",
                                           json_get_text(task, "order"));
    return made;
}

/* The refund goes first, so that a gateway's refusal leaves the order as it was. */
bool woo_cancel(Platform *platform, json_object *task, GError **error)
{
    if (json_get(task, "amount") && !woo_refund(platform, task, error))
        return false;

    g_autoptr(json_object) order =
        woo_call(platform, error, "PUT", json_texts("status", "cancelled", NULL), "wc/v3/orders/%s",
                 json_get_text(task, "order"));
    if (order && !entry_says(order, "status", "cancelled"))
        g_set_error(error, SHOPDESK_ERROR, ERROR_UNREADABLE,
                    "WooCommerce did not cancel the order.");
    if (*error && json_get(task, "amount"))
        g_prefix_error(error, "The refund was made, but the cancellation failed. ");
    return !*error;
}

/*
 * Writing "shipping" would work the paid order's taxes and total out anew. The same fields under
 * their meta keys change nothing else.
 */
bool woo_readdress(Platform *platform, json_object *task, GError **error)
{
    static const char *const fields[][2] = {{"address1", "address_1"}, {"address2", "address_2"},
                                            {"city", "city"},          {"region", "state"},
                                            {"postcode", "postcode"},  {"country", "country"}};
    json_object *address = json_get(task, "address"), *body = json_object_new_object();

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *key = g_strconcat("_shipping_", fields[i][1], NULL);
        entry_append(
            body, "meta_data",
            json_texts("key", key, "value", json_get_text(address, fields[i][0]) ?: "", NULL));
    }

    g_autoptr(json_object) order =
        woo_call(platform, error, "PUT", body, "wc/v3/orders/%s", json_get_text(task, "order"));
    for (size_t i = 0; order && i < G_N_ELEMENTS(fields); i++) {
        if (!entry_says(json_get(order, "shipping"), fields[i][1],
                        json_get_text(address, fields[i][0]) ?: ""))
            return fail(error, ERROR_UNREADABLE, "WooCommerce did not take the new address.");
    }
    return order;
}

/* A change repeats if it is sent twice, so the same save notes its key on the product. */
bool woo_move_stock(Platform *platform, json_object *task, GError **error)
{
    const char *holder = json_get_text(task, "holder"), *key = json_get_text(task, "key");
    g_autoptr(json_object) before = woo_call(platform, error, "GET", NULL, "wc/v3/%s", holder);

    JSON_FOREACH (meta, json_get(before, "meta_data")) {
        if (entry_says(meta, "key", MOVEMENT_KEY) && entry_says(meta, "value", key))
            return true;
    }
    if (!entry_says(before, "manage_stock", "true"))
        return before && fail(error, ERROR_UNREADABLE, "WooCommerce no longer counts this stock.");

    json_object *body = json_object_new_object();
    json_set_int(body, "inventory_delta", json_get_int(task, "quantity"));
    entry_append(body, "meta_data", json_texts("key", MOVEMENT_KEY, "value", key, NULL));

    g_autoptr(json_object) after = woo_call(platform, error, "PUT", body, "wc/v3/%s", holder);
    return after;
}
