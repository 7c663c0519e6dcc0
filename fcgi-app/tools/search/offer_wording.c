#include "tools/search/offer_wording.h"

#include "agent/search/offer.h"
#include "base/text.h"
#include "search/variants.h"
#include "text/replies.h"

#define MOST_LINES 4 /* variants that each get a line */
#define MOST_NAMED 6 /* variants that are named for being out of stock */
#define MOST_VALUES 16

static void add_stock(json_object *variant, bool with_count, GString *out)
{
    const char *stock = json_get_text(variant, "stock"), *unit = json_get_text(variant, "unit");
    g_autofree char *count = stock ? g_strjoin(" ", stock, unit, NULL) : NULL;

    if (json_get_bool(variant, "on_backorder"))
        replies_add(out, "product.backorder", NULL);
    else if (!json_get_bool(variant, "in_stock"))
        replies_add(out, json_get(variant, "restock_on") ? "product.expected" : "product.sold_out",
                    variant);
    else if (count && with_count)
        replies_add_with(out, "product.counted", "stock", count, NULL);
    else
        replies_add(out, "product.in_stock", NULL);
}

static void add_prices(json_object *offer, GString *out)
{
    json_object *least = offer_by_price(offer, 1);
    const char *from = json_get_text(least, "price_text");
    const char *to = json_get_text(offer_by_price(offer, -1), "price_text");

    if (from && g_strcmp0(from, to) != 0)
        replies_add_with(out, "product.span", "least", from, "most", to, NULL);
    else if (from)
        text_append_literal(out, from);
    if (from && json_get(least, "regular_price_text")) {
        g_string_append_c(out, ' ');
        replies_add(out, "product.was", least);
    }
    if (from)
        g_string_append(out, ", ");
}

/* The variant that is easiest to get stands for them all. */
static json_object *readiest(json_object *variants)
{
    json_object *best = json_at(variants, 0);

    JSON_FOREACH (variant, variants)
        if (!json_get_bool(best, "in_stock") &&
            (json_get_bool(variant, "in_stock") || json_get_bool(variant, "on_backorder")))
            best = variant;
    return best;
}

static void add_name(json_object *offer, const char *name, GString *out)
{
    g_string_append(out, "**");
    text_append_link(out, name, json_get_text(offer, "url"));
    g_string_append(out, "**: ");
}

static void add_variant(json_object *offer, json_object *variant, GString *out)
{
    g_autoptr(json_object) alone = json_object_new_object();

    json_set(alone, "variants", json_object_new_array());
    json_object_array_add(json_get(alone, "variants"), json_object_get(variant));
    add_name(offer, json_get_text(variant, "name"), out);
    add_prices(alone, out);
    add_stock(variant, true, out);
}

/* The one price of all the variants with this value, or NULL if they differ. */
static const char *price_of_value(json_object *variants, const char *option, const char *value)
{
    const char *price = NULL;

    JSON_FOREACH (variant, variants) {
        if (g_strcmp0(variants_value(variant, option), value) != 0)
            continue;
        if (price && g_strcmp0(price, json_get_text(variant, "price_text")) != 0)
            return NULL;
        price = json_get_text(variant, "price_text");
    }
    return price;
}

static void add_options(json_object *offer, GString *out)
{
    json_object *variants = json_get(offer, "variants");
    g_autoptr(json_object) options = variants_list_options(variants);
    bool prices_differ = json_get_double(offer_by_price(offer, 1), "price") !=
                         json_get_double(offer_by_price(offer, -1), "price");

    json_object_object_foreach (options, option, values) {
        g_string_append(out, "\n- ");
        text_append_literal(out, option);
        JSON_FOREACH (value, values) {
            const char *text = json_object_get_string(value);
            const char *price = prices_differ ? price_of_value(variants, option, text) : NULL;

            if (value_index == MOST_VALUES) {
                g_string_append(out, ", …");
                break;
            }
            g_string_append(out, value_index > 0 ? ", " : *option ? ": " : "");
            text_append_literal(out, text);
            if (price) {
                g_string_append(out, " (");
                text_append_literal(out, price);
                g_string_append_c(out, ')');
            }
        }
    }
}

enum state {
    IN_STOCK,
    BACKORDER,
    SOLD_OUT
};

static enum state state_of(json_object *variant)
{
    return json_get_bool(variant, "in_stock")       ? IN_STOCK
           : json_get_bool(variant, "on_backorder") ? BACKORDER
                                                    : SOLD_OUT;
}

/* Names the variants in that state, unless it is the state that the headline gives. */
static void add_exceptions(json_object *variants, enum state state, const char *reply, GString *out)
{
    size_t named = 0;

    JSON_FOREACH (variant, variants) {
        if (state_of(variant) != state || state == state_of(readiest(variants)) ||
            named++ > MOST_NAMED)
            continue;
        if (named == 1) {
            g_string_append(out, "\n- ");
            replies_add(out, reply, NULL);
        }
        g_string_append(out, named == 1 ? " " : ", ");
        if (named > MOST_NAMED)
            g_string_append(out, "…");
        else if (json_length(json_get(variant, "options")) == 0)
            text_append_literal(out, json_get_text(variant, "name"));
        else
            JSON_FOREACH (option, json_get(variant, "options")) {
                g_string_append(out, option_index > 0 ? " / " : "");
                text_append_literal(out, json_get_text(option, "value") ?: "");
            }
    }
}

static void add_headline(json_object *offer, GString *out)
{
    json_object *variants = json_get(offer, "variants");

    add_name(offer, json_get_text(offer, "title"), out);
    add_prices(offer, out);
    add_stock(readiest(variants), false, out);
}

void offer_word(json_object *offer, bool in_list, GString *out)
{
    json_object *variants = json_get(offer, "variants");
    bool in_full = json_get_bool(offer, "in_full");
    bool has_lines = json_length(variants) == 1 ||
                     (in_full && json_length(variants) <= MOST_LINES &&
                      (json_get_bool(offer, "is_chosen") ||
                       json_length(json_get(json_at(variants, 0), "options")) == 0));
    bool is_plain = has_lines ? json_length(variants) == 1 : !in_full;

    if (in_full && json_get_bool(offer, "lacks_choice")) {
        replies_add(out, "product.lacks_choice", NULL);
        g_string_append(out, "\n\n");
    }
    JSON_FOREACH (variant, has_lines ? variants : NULL) {
        g_string_append(out, variant_index > 0 ? "\n- " : in_list || !is_plain ? "- " : "");
        add_variant(offer, variant, out);
    }
    if (!has_lines) {
        g_string_append(out, in_list && is_plain ? "- " : "");
        add_headline(offer, out);
    }
    if (!has_lines && in_full)
        add_options(offer, out);
    if (!has_lines && (in_full || json_get_bool(offer, "names_sold_out"))) {
        add_exceptions(variants, BACKORDER, "product.backorder_variants", out);
        add_exceptions(variants, SOLD_OUT, "product.sold_out_variants", out);
    }
    if (json_get(offer, "quote")) {
        g_string_append(out, is_plain && in_list ? ". " : "\n\n");
        text_append_literal(out, json_get_text(offer, "quote"));
    }
}

json_object *offer_card(json_object *offer)
{
    json_object *variants = json_get(offer, "variants"), *least = offer_by_price(offer, 1);
    json_object *ready = readiest(variants);
    static const char *const states[] = {"in_stock", "backorder", "out_of_stock"};

    return json_texts(
        "title",
        json_length(variants) == 1 ? json_get_text(ready, "name") : json_get_text(offer, "title"),
        "url", json_get_text(offer, "url"), "image_url", json_get_text(offer, "image_url"), "price",
        json_get_text(least, "price_text"), "highest_price",
        json_get_text(offer_by_price(offer, -1), "price_text"), "regular_price",
        json_get_text(least, "regular_price_text"), "availability", states[state_of(ready)], NULL);
}
