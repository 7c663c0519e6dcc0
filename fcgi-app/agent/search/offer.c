#include "agent/search/offer.h"

#include "search/variants.h"

static bool meets(json_object *variant, const struct wish *wish)
{
    double price = json_get_double(variant, "price");

    return price >= wish->least && price <= wish->most &&
           (!wish->on_sale || json_get(variant, "regular_price_text"));
}

static json_object *select_variants(json_object *all, json_object *choice, const struct wish *wish,
                                    const char *text)
{
    json_object *selected = json_object_new_array();

    /* A SKU is exact, whatever else was said. */
    JSON_FOREACH (variant, all) {
        const char *sku = json_get_text(variant, "sku");

        if (sku && strlen(sku) > 3 && strpbrk(sku, "0123456789-_") && strcasestr(text, sku))
            json_object_array_add(selected, json_object_get(variant));
    }
    for (int is_lenient = 0; is_lenient <= 1 && json_length(selected) == 0; is_lenient++)
        JSON_FOREACH (variant, all)
            if (variants_is_chosen(variant, choice) && (is_lenient || meets(variant, wish)))
                json_object_array_add(selected, json_object_get(variant));
    return selected;
}

json_object *offer_of(Db *db, const char *title, Query *query, const struct wish *wish,
                      json_object *earlier, GError **error)
{
    g_autoptr(json_object) all = db_call(db, "select agent.variants_of($1)", DB_ARGS(title), error);
    if (!all)
        return NULL;

    json_object *choice = variants_choose(query, title, all, earlier);
    json_object *variants = select_variants(all, choice, wish, query->text);
    json_object *first = json_at(json_length(variants) ? variants : all, 0);
    json_object *offer = json_texts("title", title, "url", json_get_text(first, "url"), "image_url",
                                    json_get_text(first, "image_url"), NULL);

    /* The options that were asked for exist, but not together. */
    json_set_bool(offer, "lacks_choice", json_length(variants) == 0);
    if (json_length(variants) == 0) {
        json_object_put(variants);
        variants = json_object_get(all);
    }
    json_set_bool(offer, "is_chosen", json_length(variants) < json_length(all));
    json_set(offer, "variants", variants);
    json_set(offer, "choice", choice);
    return offer;
}

bool offer_can_be_had(json_object *offer)
{
    JSON_FOREACH (variant, json_get(offer, "variants"))
        if (json_get_bool(variant, "in_stock") || json_get_bool(variant, "on_backorder"))
            return true;
    return false;
}

json_object *offer_by_price(json_object *offer, int order)
{
    json_object *best = json_at(json_get(offer, "variants"), 0);

    JSON_FOREACH (variant, json_get(offer, "variants"))
        if (json_get(variant, "price") &&
            (json_get_double(variant, "price") - json_get_double(best, "price")) * order < 0)
            best = variant;
    return best;
}
