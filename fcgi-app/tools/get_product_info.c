/* Price, stock, warranty and specs from the catalogue. The matching is agent.find_products's. */
#include "agent/tool.h"
#include "base/text.h"

#define MOST_SHOWN "8"
#define MOST_IN_FULL 4
#define MOST_COUNTED 100
#define SPECS_CHARS 400

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.find_products($1, " MOST_SHOWN ")",
                   DB_ARGS(tool_arg(call, "product_name")), error);
}

static void add_fact(GString *out, const char *before, const char *fact)
{
    if (fact) {
        g_autofree char *short_fact = text_shorten(fact, SPECS_CHARS);
        g_string_append(out, before);
        text_append_literal(out, g_strdelimit(short_fact, "\r\n", ' '));
    }
}

static void add_availability(GString *out, json_object *product)
{
    const char *stock = json_get_text(product, "stock"), *unit = json_get_text(product, "unit");

    if (!json_get_bool(product, "in_stock")) {
        g_string_append(out, "out of stock");
        add_fact(out, ", expected back on ", json_get_text(product, "restock_on"));
    } else if (stock) {
        g_string_append_printf(out, "in stock (%s%s%s available)", stock, unit ? " " : "",
                               unit ? unit : "");
    } else {
        g_string_append(out, "in stock");
    }
}

static void describe_in_full(json_object *product, GString *out)
{
    add_fact(out, "**", json_get_text(product, "name"));
    g_string_append(out, "**");
    add_fact(out, "\n- Price: ", json_get_text(product, "price_text"));
    g_string_append(out, "\n- Availability: ");
    add_availability(out, product);
    add_fact(out, "\n- Warranty: ", json_get_text(product, "warranty"));
    add_fact(out, "\n- Specs: ", json_get_text(product, "specs"));
    add_fact(out, "\n- SKU: ", json_get_text(product, "sku"));
}

static void describe_briefly(json_object *product, GString *out)
{
    add_fact(out, "- **", json_get_text(product, "name"));
    g_string_append(out, "**");
    add_fact(out, ", ", json_get_text(product, "price_text"));
    g_string_append(out, ", ");
    add_availability(out, product);
}

static void describe_nothing(json_object *result, GString *out)
{
    json_object *categories = json_get(result, "categories");

    g_string_append(out, json_get_bool(result, "by_availability")
                             ? "There is no such product at the moment."
                             : "I couldn't find that product in our catalogue.");
    JSON_FOREACH (category, categories)
        add_fact(out,
                 category_index ? ", " : " Our range includes: ", json_object_get_string(category));
    if (json_length(categories) > 0)
        g_string_append_c(out, '.');
}

static void introduce(json_object *result, GString *out)
{
    gint64 by_price = json_get_int(result, "by_price");

    if (!json_get_bool(result, "exact"))
        g_string_append(out, "The closest in our catalogue:\n\n");
    else if (by_price && json_get_int(result, "total") > 1)
        g_string_append_printf(out, "%s price first:\n\n", by_price > 0 ? "Lowest" : "Highest");
}

static void describe(json_object *result, GString *out)
{
    json_object *products = json_get(result, "products");
    size_t shown = json_length(products), total = json_get_int(result, "total");
    bool in_full = shown <= MOST_IN_FULL;

    if (shown == 0) {
        describe_nothing(result, out);
        return;
    }
    introduce(result, out);
    JSON_FOREACH (product, products) {
        if (product_index > 0)
            g_string_append(out, in_full ? "\n\n" : "\n");
        (in_full ? describe_in_full : describe_briefly)(product, out);
    }
    if (total >= MOST_COUNTED)
        g_string_append(out, "\n\nMany more products match. Can you narrow it down?");
    else if (total > shown)
        g_string_append_printf(out, "\n\n%zu products match in all. Can you narrow it down?",
                               total);
}

static void answer(json_object *result, const Turn *turn, GString *out)
{
    json_object *products = json_get(result, "products");

    describe(result, out);
    if (json_length(products) == 1 && !json_get_bool(json_at(products, 0), "in_stock") &&
        turn->services->settings->smtp_url)
        g_string_append(out, "\n\nIf you give me your e-mail address, I can let you know when it "
                             "is back in stock.");
}

static const struct tool_param params[] = {
    {.name = "product_name",
     .about = "A product's name, category or SKU, with any wish about its price.",
     .required = true},
    {0},
};

const struct tool tool_get_product_info = {
    .name = "get_product_info",
    .about = "Look up products: price, stock, warranty and specs.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_LOOKS_UP,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
};
