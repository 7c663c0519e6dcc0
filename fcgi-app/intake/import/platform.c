#include "intake/import/platform.h"

#include <string.h>

#include "base/text.h"
#include "intake/import/words.h"

static const char *filled(json_object *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text_is_blank(text) ? NULL : text;
}

static bool says(json_object *object, const char *key, const char *word)
{
    return g_strcmp0(json_get_text(object, key), word) == 0;
}

/* A platform cannot be asked to mend a value, so a bad one is left out and the order kept. */
static bool is_usable(const char *key, const char *text)
{
    if (!text)
        return false;
    if (g_str_equal(key, "email"))
        return is_mail_address(text);
    return !g_str_equal(key, "sku") || !is_rounded(text);
}

/* Copies members under new names, given in pairs: the plain key, then the platform's. */
static void copy(json_object *plain, json_object *from, const char *const *pairs)
{
    for (; *pairs; pairs += 2) {
        if (is_usable(pairs[0], filled(from, pairs[1])))
            json_set(plain, pairs[0], json_object_get(json_get(from, pairs[1])));
    }
}
#define COPY(plain, from, ...) copy(plain, from, (const char *const[]){__VA_ARGS__, NULL})

static json_object *append_object(json_object *plain, const char *list)
{
    json_object *object = json_object_new_object();

    if (!json_get(plain, list))
        json_set(plain, list, json_object_new_array());
    json_object_array_add(json_get(plain, list), object);
    return object;
}

static void add_items(json_object *plain, json_object *order)
{
    JSON_FOREACH (line, json_get(order, "line_items"))
        COPY(append_object(plain, "items"), line, "name", "title", "name", "name", "sku", "sku",
             "quantity", "quantity", "price", "price");
}

static void add_shipment(json_object *plain, const char *number, const char *carrier,
                         const char *url)
{
    if (text_is_blank(number) || is_rounded(number))
        return;

    json_object *shipment = append_object(plain, "shipments");
    json_set_text(shipment, "tracking_number", number);
    json_set_text(shipment, "carrier", carrier);
    json_set_text(shipment, "tracking_url", url && is_web_address(url) ? url : NULL);
}

static void add_shopify_parcels(json_object *plain, json_object *fulfillment)
{
    const char *carrier = filled(fulfillment, "tracking_company");
    json_object *numbers = json_get(fulfillment, "tracking_numbers");

    JSON_FOREACH (number, numbers) {
        json_object *url = json_at(json_get(fulfillment, "tracking_urls"), number_index);
        add_shipment(plain, json_object_get_string(number), carrier, json_object_get_string(url));
    }
    if (!json_length(numbers))
        add_shipment(plain, filled(fulfillment, "tracking_number"), carrier,
                     filled(fulfillment, "tracking_url"));
}

/* An order is only as far along as its slowest parcel. */
static void add_shopify_fulfillments(json_object *plain, json_object *order)
{
    int sent = 0, near = 0, delivered = 0;
    json_object *last = NULL;

    JSON_FOREACH (fulfillment, json_get(order, "fulfillments")) {
        if (says(fulfillment, "status", "cancelled") || says(fulfillment, "status", "failure") ||
            says(fulfillment, "status", "error"))
            continue;
        sent++;
        near += says(fulfillment, "shipment_status", "out_for_delivery");
        delivered += says(fulfillment, "shipment_status", "delivered");
        add_shopify_parcels(plain, fulfillment);
        last = fulfillment;
    }
    COPY(plain, last, "shipped_at", "created_at", "eta", "estimated_delivery_at");

    const char *status = order_status(filled(order, "fulfillment_status") ?: "");
    if (says(order, "fulfillment_status", "fulfilled") && sent && near + delivered == sent)
        status = near ? "out_for_delivery" : "delivered";
    json_set_text(plain, "fulfillment_status", status);
}

static json_object *from_shopify(json_object *order)
{
    json_object *plain = json_texts("snapshot_of", "shopify", NULL);

    COPY(plain, json_get(order, "billing_address"), "customer_name", "name");
    COPY(plain, json_get(order, "customer"), "email", "email", "first_name", "first_name",
         "last_name", "last_name");
    COPY(plain, order, "number", "name", "email", "contact_email", "email", "email", "total",
         "total_price", "currency", "currency", "placed_at", "created_at", "updated_at",
         "updated_at", "cancelled_at", "cancelled_at", "financial_status", "financial_status");
    COPY(plain, json_get(order, "shipping_address"), "shipping_address", "address1", "address2",
         "address2", "city", "city", "region", "province", "region", "province_code", "postcode",
         "zip", "country", "country", "country", "country_code");
    add_items(plain, order);
    add_shopify_fulfillments(plain, order);
    return plain;
}

/* WooCommerce writes each time twice, neither with an offset: in UTC, and in the shop's zone. */
static void copy_woo_time(json_object *plain, const char *field, json_object *order,
                          const char *key)
{
    g_autofree char *utc_key = g_strconcat(key, "_gmt", NULL);
    const char *utc = filled(order, utc_key);
    g_autofree char *time = utc ? g_strconcat(utc, strchr(utc, 'Z') ? "" : "Z", NULL) : NULL;

    json_set_text(plain, field, time ?: filled(order, key));
}

/* WooCommerce itself has no tracking numbers. Its Shipment Tracking extensions use this key. */
static void add_woo_parcels(json_object *plain, json_object *order)
{
    JSON_FOREACH (meta, json_get(order, "meta_data")) {
        if (!says(meta, "key", "_wc_shipment_tracking_items"))
            continue;
        JSON_FOREACH (parcel, json_get(meta, "value"))
            add_shipment(plain, filled(parcel, "tracking_number"),
                         filled(parcel, "tracking_provider")
                             ?: filled(parcel, "custom_tracking_provider"),
                         filled(parcel, "custom_tracking_link"));
    }
}

static json_object *from_woocommerce(json_object *order)
{
    if (says(order, "status", "checkout-draft") || says(order, "status", "auto-draft") ||
        says(order, "status", "trash"))
        return json_object_new_object();

    /* A status that some plug-in made up says nothing that we could pass on. */
    json_object *plain = json_texts("snapshot_of", "woocommerce", "status",
                                    order_status(filled(order, "status") ?: ""), NULL);
    json_object *billing = json_get(order, "billing"), *shipping = json_get(order, "shipping");

    COPY(plain, order, "number", "id", "number", "number", "total", "total", "currency",
         "currency");
    COPY(plain, billing, "email", "email", "first_name", "first_name", "last_name", "last_name");
    COPY(plain, filled(shipping, "address_1") ? shipping : billing, "shipping_address", "address_1",
         "address2", "address_2", "city", "city", "region", "state", "postcode", "postcode",
         "country", "country");
    copy_woo_time(plain, "placed_at", order, "date_created");
    copy_woo_time(plain, "shipped_at", order, "date_completed");
    copy_woo_time(plain, "updated_at", order, "date_modified");
    add_items(plain, order);
    add_woo_parcels(plain, order);
    return plain;
}

static bool has(json_object *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}

json_object *platform_order(json_object *entry)
{
    if (has(entry, "name") &&
        (has(entry, "financial_status") || has(entry, "fulfillments") || has(entry, "total_price")))
        return from_shopify(entry);
    if (has(entry, "order_key") || has(entry, "date_modified_gmt") ||
        (has(entry, "billing") && has(entry, "line_items")))
        return from_woocommerce(entry);
    return NULL;
}
