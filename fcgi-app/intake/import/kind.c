/* The fields of products, orders and FAQ entries. sql/functions/import/ gives them meaning. */
#include "intake/import/kind.h"

static const struct import_field product_fields[] = {
    {"handle", "Handle (Shopify)", CELL_CODE, FIELD_IDENTIFIES},
    {"platform_id", "ID (WooCommerce)", CELL_CODE},
    {"sku", "SKU", CELL_CODE, FIELD_IDENTIFIES},
    {"name", "Name", CELL_LINE, FIELD_IDENTIFIES},
    {"sale_price", "Sale price", CELL_AMOUNT},
    {"price", "Price", CELL_AMOUNT},
    {"regular_price", "Price before the sale", CELL_AMOUNT},
    {"stock", "Stock", CELL_NUMBER, FIELD_ADDS_UP},
    {"on_hand", "On hand, if no stock is given", CELL_NUMBER},
    {"location", "Location of the stock", CELL_LINE},
    {"allows_backorder", "Sold when out of stock", CELL_FLAG_OR_NUMBER},
    {"category", "Category", CELL_LINE, FIELD_HEADS},
    {"tags", "Tags", CELL_HTML},
    {"variant_image", "Variant's picture", CELL_FIRST_URL},
    {"image_url", "Picture", CELL_FIRST_URL},
    {"url", "Link", CELL_FIRST_URL},
    {"family", "Product that it is a variant of", CELL_LINE},
    {"type", "Type", CELL_LINE},
    {"specs", "Specifications", CELL_TEXT},
    {"description", "Description", CELL_HTML},
    {"summary", "Short description", CELL_HTML},
    {"warranty", "Warranty", CELL_LINE},
    {"available", "In stock", CELL_FLAG_OR_NUMBER},
    {"published", "Published", CELL_FLAG},
    {"status", "Status (active or draft)", CELL_LINE},
    {"parent", "Parent (WooCommerce)", CELL_CODE},
    {"option1", "Option 1", CELL_LINE},
    {"option2", "Option 2", CELL_LINE},
    {"option3", "Option 3", CELL_LINE},
    {"option4", "Option 4", CELL_LINE},
    {"option5", "Option 5", CELL_LINE},
    {"option1_name", "Name of option 1", CELL_LINE},
    {"option2_name", "Name of option 2", CELL_LINE},
    {"option3_name", "Name of option 3", CELL_LINE},
    {"option4_name", "Name of option 4", CELL_LINE},
    {"option5_name", "Name of option 5", CELL_LINE},
    {"sale_starts", "Sale starts", CELL_TIME},
    {"sale_ends", "Sale ends", CELL_TIME},
    {"tracker", NULL, CELL_LINE},
    {"source_key", NULL, CELL_LINE},
    {"url_path", NULL, CELL_LINE},
    {"stock_pool", NULL, CELL_LINE},
    {"is_whole", NULL, CELL_FLAG}, /* the row says all there is, so what it lacks is cleared */
    {0},
};

static const struct import_field order_fields[] = {
    {"number", "Order number", CELL_SERIAL, FIELD_IDENTIFIES | FIELD_BETRAYS},
    {"email", "E-mail", CELL_EMAIL, FIELD_BETRAYS},
    {"status", "Status", CELL_STATUS},
    {"fulfillment_status", "Fulfilment status", CELL_STATUS, FIELD_BETRAYS},
    {"financial_status", "Payment status", CELL_LINE, FIELD_BETRAYS},
    {"total", "Total", CELL_NUMBER},
    {"currency", "Currency", CELL_CURRENCY},
    {"placed_at", "Date ordered", CELL_TIME},
    {"shipped_at", "Date shipped", CELL_TIME},
    {"delivered_at", "Date delivered", CELL_TIME},
    {"cancelled_at", "Date cancelled", CELL_TIME},
    {"eta", "Expected delivery", CELL_TIME},
    {"tracking_number", "Tracking number", CELL_TRACKING, FIELD_BETRAYS},
    {"carrier", "Carrier", CELL_LINE},
    {"tracking_url", "Tracking link", CELL_URL},
    {"customer_name", "Customer", CELL_LINE, FIELD_BETRAYS},
    {"first_name", "First name", CELL_LINE},
    {"last_name", "Last name", CELL_LINE, FIELD_BETRAYS},
    {"shipping_address", "Address or street", CELL_TEXT, FIELD_BETRAYS},
    {"address2", "Address, second line", CELL_LINE},
    {"city", "City", CELL_LINE},
    {"region", "State or region", CELL_LINE},
    {"postcode", "Postcode", CELL_LINE},
    {"country", "Country", CELL_LINE},
    {"item_name", "Item", CELL_LINE},
    {"item_sku", "Item's SKU", CELL_CODE},
    {"item_quantity", "Item's quantity", CELL_NUMBER},
    {"item_price", "Item's price", CELL_NUMBER},
    {"updated_at", NULL, CELL_TIME},
    {"snapshot_of", NULL, CELL_LINE}, /* see platform.h */
    {0},
};

static const struct import_field faq_fields[] = {
    {"id", "ID", CELL_LINE},
    {"question", "Question", CELL_TEXT, FIELD_IDENTIFIES},
    {"answer", "Answer", CELL_LINKED_HTML},
    {"keywords", "Keywords", CELL_TEXT},
    {"examples", "Other ways to ask", CELL_TEXT},
    {0},
};

G_STATIC_ASSERT(G_N_ELEMENTS(product_fields) <= IMPORT_MAX_FIELDS);
G_STATIC_ASSERT(G_N_ELEMENTS(order_fields) <= IMPORT_MAX_FIELDS);

static const struct import_kind kinds[] = {
    {"products", "the product's name or SKU", product_fields, &kinds[1]},
    {"orders", "the order number", order_fields},
    {"faq", "the question", faq_fields},
};

const struct import_kind *import_kind_find(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(kinds[i].name, name))
            return &kinds[i];
    }
    return fail(error, ERROR_NOT_FOUND, "Choose products, orders or faq.");
}

int import_field_index(const struct import_kind *kind, const char *name)
{
    for (int i = 0; kind->fields[i].name; i++) {
        if (g_str_equal(kind->fields[i].name, name))
            return i;
    }
    return -1;
}
