/* Products. */
#include "intake/import/platform.h"
#include "intake/import/platform_entry.h"

#define MOST_OPTIONS 5

static json_object *add_row(json_object *record, const char *platform, json_object *variant)
{
    g_autofree char *key =
        g_strdup_printf("%s:%" G_GINT64_FORMAT, platform, json_get_int(variant, "id"));

    return entry_append(record, "rows", json_texts("source_key", key, NULL));
}

static void set_option(json_object *row, size_t index, const char *name, const char *value)
{
    g_autofree char *value_key = g_strdup_printf("option%zu", index + 1);
    g_autofree char *name_key = g_strconcat(value_key, "_name", NULL);

    if (value && index < MOST_OPTIONS && !g_str_equal(value, "Default Title")) {
        COPY(row, row, "family", "name");
        json_set_text(row, value_key, value);
        json_set_text(row, name_key, name);
    }
}

static json_object *add_shelf(json_object *row, const char *holder, json_object *count)
{
    json_object *shelf = json_texts("holder", holder, NULL);

    json_set(shelf, "count", json_object_get(count));
    json_set(row, "shelf", shelf);
    return shelf;
}

static void add_shopify_variant(json_object *record, json_object *product, json_object *variant)
{
    json_object *row = add_row(record, "shopify", variant);
    json_object *item = json_get(variant, "inventoryItem");
    g_autofree char *path = g_strconcat("/products/", entry_text(product, "handle"), NULL);

    COPY(row, product, "name", "title", "description", "body_html", "category", "product_type",
         "tags", "tags", "url", "onlineStoreUrl");
    COPY(row, json_get(product, "image"), "image_url", "src");
    COPY(row, json_get(json_get(json_get(product, "featuredMedia"), "preview"), "image"),
         "image_url", "url");
    COPY(row, variant, "sku", "sku", "price", "price", "regular_price", "compare_at_price",
         "available", "availableForSale");
    json_set_text(row, "url_path", entry_text(product, "handle") ? path : NULL);
    json_set_bool(row, "published",
                  !entry_text(product, "status") || entry_says(product, "status", "active"));
    json_set_bool(row, "allows_backorder", entry_says(variant, "inventory_policy", "continue"));
    json_set_bool(row, "is_whole", true);

    JSON_FOREACH (option, json_get(variant, "selectedOptions"))
        set_option(row, option_index, entry_text(option, "name"), entry_text(option, "value"));
    for (size_t i = 0; i < 3; i++) {
        g_autofree char *key = g_strdup_printf("option%zu", i + 1);
        set_option(row, i, entry_text(json_at(json_get(product, "options"), i), "name"),
                   entry_text(variant, key));
    }

    /* Newer webhooks do not say whether the stock is tracked. */
    json_object *shelf =
        add_shelf(row, entry_text(item, "id") ?: entry_text(variant, "inventory_item_id"),
                  json_get(variant, "inventory_quantity"));
    if (item || entry_has(variant, "inventory_management"))
        json_set_bool(shelf, "is_tracked",
                      json_get_bool(item, "tracked") || json_get(variant, "inventory_management"));
}

static void add_names(json_object *row, const char *key, json_object *terms)
{
    g_autoptr(GString) names = g_string_new(NULL);

    JSON_FOREACH (term, terms)
        g_string_append_printf(names, "%s%s", term_index ? ", " : "",
                               entry_text(term, "name") ?: "");
    json_set_text(row, key, names->str);
}

/* Attributes that make no variations, such as the material, describe the product. */
static void add_woo_specs(json_object *row, json_object *product)
{
    g_autoptr(GString) specs = g_string_new(NULL);

    JSON_FOREACH (attribute, json_get(product, "attributes")) {
        if (json_get_bool(attribute, "variation") || !json_get_bool(attribute, "visible"))
            continue;
        g_string_append_printf(specs, "%s%s:", specs->len ? "; " : "",
                               entry_text(attribute, "name") ?: "");
        JSON_FOREACH (option, json_get(attribute, "options"))
            g_string_append_printf(specs, "%s %s", option_index ? "," : "",
                                   json_object_get_string(option) ?: "");
    }
    json_set_text(row, "specs", specs->str);
}

/* The holder is the path at which the stock is written. */
static void add_woo_shelf(json_object *row, gint64 product_id, json_object *variant)
{
    gint64 id = json_get_int(variant, "id");
    bool is_shared = entry_says(variant, "manage_stock", "parent");
    g_autoptr(GString) holder = g_string_new(NULL);

    g_string_printf(holder, "products/%" G_GINT64_FORMAT, product_id);
    if (is_shared)
        json_set_text(row, "stock_pool", holder->str);
    else if (id != product_id)
        g_string_append_printf(holder, "/variations/%" G_GINT64_FORMAT, id);
    json_set_bool(add_shelf(row, holder->str, json_get(variant, "stock_quantity")), "is_tracked",
                  is_shared || entry_says(variant, "manage_stock", "true"));
}

/* What is bought: a simple product, or a variation. */
static json_object *add_woo_offer(json_object *record, json_object *variant)
{
    json_object *row = add_row(record, "woocommerce", variant);

    COPY(row, variant, "name", "name", "sku", "sku", "price", "price", "url", "permalink",
         "allows_backorder", "backorders_allowed");
    if (json_get_bool(variant, "on_sale"))
        COPY(row, variant, "regular_price", "regular_price");
    json_set_bool(row, "available", !entry_says(variant, "stock_status", "outofstock"));
    json_set_bool(row, "published", entry_says(variant, "status", "publish"));
    add_woo_shelf(row, json_get_int(record, "id"), variant);
    return row;
}

static void describe_woo_offer(json_object *row, json_object *product)
{
    COPY(row, product, "name", "name", "description", "description", "summary",
         "short_description");
    COPY(row, json_at(json_get(product, "images"), 0), "image_url", "src");
    add_names(row, "category", json_get(product, "categories"));
    add_names(row, "tags", json_get(product, "tags"));
    add_woo_specs(row, product);
    if (!entry_says(product, "status", "publish") || entry_text(product, "post_password") ||
        entry_says(product, "catalog_visibility", "hidden"))
        json_set_bool(row, "published", false);
    json_set_bool(row, "is_whole", true);
}

static void add_woo_variation(json_object *record, json_object *product, json_object *variation)
{
    json_object *row = add_woo_offer(record, variation);

    describe_woo_offer(row, product);
    COPY(row, json_get(variation, "image"), "image_url", "src");
    /* One that has no SKU shows its parent's. */
    if (entry_says(variation, "sku", entry_text(product, "sku") ?: ""))
        json_object_object_del(row, "sku");
    JSON_FOREACH (option, json_get(variation, "attributes"))
        set_option(row, option_index, entry_text(option, "name"), entry_text(option, "option"));
}

static void add_woo_rows(json_object *record, json_object *product)
{
    entry_copy_time(record, "changed_at", product, "date_modified");
    if (entry_says(product, "type", "variation")) {
        json_set_int(record, "id", json_get_int(product, "parent_id"));
        json_set_bool(record, "is_partial", true);
        add_woo_offer(record, product);
    } else if (g_str_has_prefix(entry_text(product, "type") ?: "", "variable")) {
        json_set_bool(record, "is_partial", !entry_has(product, "variants"));
        JSON_FOREACH (variation, json_get(product, "variants"))
            add_woo_variation(record, product, variation);
    } else if (entry_text(product, "name") && !entry_says(product, "type", "grouped")) {
        describe_woo_offer(add_woo_offer(record, product), product);
    }
}

json_object *platform_product_record(json_object *entry)
{
    json_object *record = json_object_new_object();

    json_set_int(record, "id", json_get_int(entry, "id"));
    if (!entry_text(entry, "title")) {
        add_woo_rows(record, entry);
        return record;
    }
    COPY(record, entry, "changed_at", "updated_at");
    /* A webhook has the first hundred variants in full, and only the ids of the rest. */
    json_set_bool(record, "is_partial",
                  json_length(json_get(entry, "variant_gids")) >
                      json_length(json_get(entry, "variants")));
    JSON_FOREACH (variant, json_get(entry, "variants"))
        add_shopify_variant(record, entry, variant);
    return record;
}
