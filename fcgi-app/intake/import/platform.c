/* Orders. */
#include "intake/import/platform.h"

#include <string.h>

#include "base/text.h"
#include "intake/import/platform_entry.h"
#include "intake/import/words.h"

static json_object *add_item(json_object *plain, json_object *line)
{
    json_object *item = entry_append(plain, "items", json_object_new_object());

    COPY(item, line, "name", "title", "name", "name", "sku", "sku", "quantity", "quantity", "price",
         "price");
    return item;
}

/* Extensions store a pattern, with "%1$s" or the like where the number belongs. */
static char *fill_link(const char *pattern, const char *number)
{
    g_autofree char *escaped = g_uri_escape_string(number, NULL, false);
    g_autofree char *link =
        text_rewrite(g_strdup(pattern), "%(1\\$)?s|%1%24s|%number%|\\[TRACK_CODE]", escaped);

    if (!is_web_address(link) || text_matches(link, "%\\d(\\$|%24)s"))
        return NULL;
    return g_steal_pointer(&link);
}

static void add_shipment(json_object *plain, const char *number, const char *carrier,
                         const char *url)
{
    if (text_is_blank(number) || is_rounded(number))
        return;

    g_autofree char *link = url ? fill_link(url, number) : NULL;
    entry_append(
        plain, "shipments",
        json_texts("tracking_number", number, "carrier", carrier, "tracking_url", link, NULL));
}

static void add_shopify_parcels(json_object *plain, json_object *fulfillment)
{
    const char *carrier = entry_text(fulfillment, "tracking_company");
    json_object *numbers = json_get(fulfillment, "tracking_numbers");

    JSON_FOREACH (parcel, json_get(fulfillment, "trackingInfo"))
        add_shipment(plain, entry_text(parcel, "number"), entry_text(parcel, "company"),
                     entry_text(parcel, "url"));
    JSON_FOREACH (number, numbers) {
        json_object *url = json_at(json_get(fulfillment, "tracking_urls"), number_index);
        add_shipment(plain, json_object_get_string(number), carrier, json_object_get_string(url));
    }
    if (!json_length(numbers))
        add_shipment(plain, entry_text(fulfillment, "tracking_number"), carrier,
                     entry_text(fulfillment, "tracking_url"));
}

/* An order is only as far along as its slowest parcel. */
static void add_shopify_fulfillments(json_object *plain, json_object *order)
{
    int sent = 0, near = 0, delivered = 0;
    json_object *last = NULL;

    JSON_FOREACH (fulfillment, json_get(order, "fulfillments")) {
        if (entry_says(fulfillment, "status", "cancelled") ||
            entry_says(fulfillment, "status", "failure") ||
            entry_says(fulfillment, "status", "error"))
            continue;
        sent++;
        near += entry_says(fulfillment, "shipment_status", "out_for_delivery");
        delivered += entry_says(fulfillment, "shipment_status", "delivered") ||
                     entry_says(fulfillment, "shipment_status", "picked_up");
        add_shopify_parcels(plain, fulfillment);
        last = fulfillment;
    }
    COPY(plain, last, "shipped_at", "created_at", "eta", "estimated_delivery_at");

    const char *status = order_status(entry_text(order, "fulfillment_status") ?: "");
    if (entry_says(order, "fulfillment_status", "fulfilled") && sent && near + delivered == sent) {
        status = near ? "out_for_delivery" : "delivered";
        COPY(plain, near ? NULL : last, "delivered_at", "delivered_at");
    }
    json_set_text(plain, "fulfillment_status", status);
}

/* An edit or a refund changes only the current figures. An order with nothing left keeps the rest.
 */
static void add_shopify_items(json_object *plain, json_object *order)
{
    bool has_current = false;

    JSON_FOREACH (line, json_get(order, "line_items"))
        has_current |= json_get_int(line, "current_quantity") > 0;
    JSON_FOREACH (line, json_get(order, "line_items")) {
        if (!has_current || !entry_says(line, "current_quantity", "0"))
            COPY(add_item(plain, line), has_current ? line : NULL, "quantity", "current_quantity");
    }
    if (has_current || json_get_double(order, "current_total_price") > 0)
        COPY(plain, order, "total", "current_total_price");
}

static json_object *from_shopify(json_object *order)
{
    json_object *plain = json_texts("snapshot_of", "shopify", NULL);

    COPY(plain, json_get(order, "shipping_address"), "customer_name", "name");
    COPY(plain, json_get(order, "billing_address"), "customer_name", "name");
    COPY(plain, json_get(order, "customer"), "email", "email", "first_name", "first_name",
         "last_name", "last_name");
    COPY(plain, order, "number", "name", "email", "contact_email", "email", "email", "total",
         "total_price", "currency", "currency", "placed_at", "created_at", "updated_at",
         "updated_at", "cancelled_at", "cancelled_at", "financial_status", "financial_status");
    COPY(plain, json_get(order, "shipping_address"), "shipping_address", "address1", "address2",
         "address2", "city", "city", "region", "province", "region", "province_code", "postcode",
         "zip", "country", "country", "country", "country_code");
    add_shopify_items(plain, order);
    add_shopify_fulfillments(plain, order);
    return plain;
}

static json_object *meta_value(json_object *entry, const char *key)
{
    JSON_FOREACH (meta, json_get(entry, "meta_data")) {
        if (entry_says(meta, "key", key))
            return json_get(meta, "value");
    }
    return NULL;
}

static const char *meta_text(json_object *entry, const char *key)
{
    json_object *value = meta_value(entry, key);
    bool is_plain =
        json_object_is_type(value, json_type_string) || json_object_is_type(value, json_type_int);

    return is_plain && !text_is_blank(json_object_get_string(value)) ? json_object_get_string(value)
                                                                     : NULL;
}

/* Where WooCommerce's fulfilments and the common extensions keep tracking numbers. */
static const struct tracking_source {
    const char *list; /* of parcels; without one, the other keys are the entry's own meta data */
    const char *number, *carrier, *own_carrier, *url;
} tracking_sources[] = {
    {"_wc_shipment_tracking_items", "tracking_number", "tracking_provider",
     "custom_tracking_provider", "custom_tracking_link"},
    {"_aftership_tracking_items", "tracking_number", "slug", "", ""},
    {"wcshipping_labels", "tracking", "carrier_id", "", ""},
    {NULL, "ywot_tracking_code", "ywot_carrier_name", "", "ywot_carrier_url"},
    {NULL, "_tracking_number", "_shipment_provider", "_tracking_provider", "_tracking_url"},
};

static void add_woo_parcels(json_object *plain, json_object *entry)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tracking_sources); i++) {
        const struct tracking_source *keys = &tracking_sources[i];

        if (!keys->list) {
            add_shipment(plain, meta_text(entry, keys->number),
                         meta_text(entry, keys->carrier) ?: meta_text(entry, keys->own_carrier),
                         meta_text(entry, keys->url));
            continue;
        }
        JSON_FOREACH (parcel, meta_value(entry, keys->list)) {
            if (!json_get(parcel, "refund")) /* a label that was bought and given back */
                add_shipment(plain, entry_text(parcel, keys->number),
                             entry_text(parcel, keys->carrier)
                                 ?: entry_text(parcel, keys->own_carrier),
                             entry_text(parcel, keys->url));
        }
    }
}

/* A line's name has its variation's options only if they are few and short. */
static void name_woo_variation(json_object *item, json_object *line)
{
    const char *name = entry_text(item, "name") ?: "", *dash = g_strrstr(name, " - ");
    g_auto(GStrv) named = g_strsplit(dash ? dash + 3 : "", ", ", -1);
    g_autoptr(GString) full = g_string_new(name);

    JSON_FOREACH (meta, json_get(line, "meta_data") ?: json_get(line, "meta")) {
        json_object *value = json_get(meta, "display_value") ?: json_get(meta, "value");
        const char *option = json_object_get_string(value);

        if (*(entry_text(meta, "key") ?: "_") != '_' &&
            json_object_is_type(value, json_type_string) && !text_is_blank(option) &&
            !g_strv_contains((const char *const *)named, option))
            g_string_append_printf(full, "%s%s", full->len > strlen(name) ? ", " : " - ", option);
    }
    json_set_text(item, "name", full->str);
}

/* A status that some plug-in made up says nothing that we could pass on. */
static const char *woo_status(json_object *order)
{
    const char *status = order_status(entry_text(order, "status") ?: "");
    const char *sent = order_status(meta_text(order, "_fulfillment_status") ?: "");

    return sent && g_strcmp0(status, "processing") == 0 ? sent : status;
}

/* The second of two spellings is that of the Legacy API. */
static json_object *from_woocommerce(json_object *order)
{
    if (entry_says(order, "status", "checkout-draft") ||
        entry_says(order, "status", "auto-draft") || entry_says(order, "status", "trash"))
        return json_object_new_object();

    json_object *plain =
        json_texts("snapshot_of", "woocommerce", "status", woo_status(order), NULL);
    json_object *billing = json_get(order, "billing") ?: json_get(order, "billing_address");
    json_object *shipping = json_get(order, "shipping") ?: json_get(order, "shipping_address");

    entry_copy_time(plain, "placed_at", order, "date_created");
    entry_copy_time(plain, "shipped_at", order, "date_completed");
    entry_copy_time(plain, "updated_at", order, "date_modified");
    COPY(plain, order, "number", "id", "number", "order_number", "number", "number", "total",
         "total", "currency", "currency", "placed_at", "created_at", "updated_at", "updated_at");
    if (entry_says(order, "status", "completed"))
        COPY(plain, order, "shipped_at", "completed_at");
    COPY(plain, billing, "email", "email", "first_name", "first_name", "last_name", "last_name");
    COPY(plain, entry_text(shipping, "address_1") ? shipping : billing, "shipping_address",
         "address_1", "address2", "address_2", "city", "city", "region", "state", "postcode",
         "postcode", "country", "country");

    JSON_FOREACH (line, json_get(order, "line_items")) {
        json_object *item = add_item(plain, line);
        if (json_get_int(line, "variation_id") || json_get(line, "meta"))
            name_woo_variation(item, line);
    }
    add_woo_parcels(plain, order);
    JSON_FOREACH (fulfillment, json_get(order, "fulfillments")) {
        if (json_get_bool(fulfillment, "is_fulfilled"))
            add_woo_parcels(plain, fulfillment);
    }
    return plain;
}

json_object *platform_order(json_object *entry)
{
    if (entry_has(entry, "name") &&
        (entry_has(entry, "financial_status") || entry_has(entry, "fulfillments") ||
         entry_has(entry, "total_price")))
        return from_shopify(entry);
    if (entry_has(entry, "order_key") || entry_has(entry, "date_modified_gmt") ||
        (entry_has(entry, "billing") && entry_has(entry, "line_items")))
        return from_woocommerce(entry);
    return NULL;
}

static void add_refunds(json_object *record, json_object *order)
{
    g_autoptr(GString) notes = g_string_new(NULL);

    JSON_FOREACH (refund, json_get(order, "refunds")) {
        g_string_append_printf(notes, "%s\n",
                               entry_text(refund, "reason") ?: entry_text(refund, "note") ?: "");
        entry_append(record, "refunds", json_object_get(json_get(refund, "total")));
        JSON_FOREACH (payment, json_get(refund, "transactions")) {
            if (entry_says(payment, "kind", "refund") && entry_says(payment, "status", "success"))
                entry_append(record, "refunds", json_object_get(json_get(payment, "amount")));
        }
    }
    entry_append(record, "refunds", json_object_get(json_get(order, "total_refunded")));
    json_set_text(record, "refund_notes", notes->str);
}

json_object *platform_order_record(json_object *entry)
{
    json_object *record = json_object_new_object();
    g_autoptr(json_object) plain = platform_order(entry);

    json_set_int(record, "id", json_get_int(entry, "id"));
    if (json_get(plain, "number"))
        entry_append(record, "rows", g_steal_pointer(&plain));
    COPY(record, entry, "paid", "total_received", "refunds_itself", "refunds_itself");
    if (entry_text(entry, "date_paid_gmt"))
        COPY(record, entry, "paid", "total");
    add_refunds(record, entry);
    return record;
}
