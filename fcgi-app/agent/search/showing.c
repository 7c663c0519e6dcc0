/* Puts products into a result. */
#include "agent/search/offer.h"
#include "agent/search/search.h"
#include "search/excerpt.h"

json_object *search_find_offer(Search *search, const char *title)
{
    g_autoptr(json_object) offer = search->error
                                       ? NULL
                                       : offer_of(search->turn->services->db, title, search->query,
                                                  &search->wish, search->choice, &search->error);

    return json_length(json_get(offer, "variants")) > 0 ? g_steal_pointer(&offer) : NULL;
}

const char *search_title_of(const Search *search, guint32 product)
{
    return index_text(search->products, search->products->sources[product].title);
}

json_object *search_show_product(Search *search, const char *title)
{
    json_object *offer = search_find_offer(search, title);

    if (offer)
        json_object_array_add(json_get(search->result, "offers"), offer);
    return offer;
}

size_t search_count_products(const Search *search)
{
    return json_length(json_get(search->result, "offers"));
}

void search_quote(const Search *search, json_object *offer, guint32 product,
                  const GArray *candidates, int words)
{
    const struct source *source = &search->products->sources[product];
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint i = 0; candidates && i < candidates->len; i++)
        if (candidate_source(candidate_at(candidates, i)) == source)
            g_array_append_val(units, candidate_at(candidates, i)->unit);
    for (guint32 unit = source->first_unit; unit < source->end_unit; unit++)
        g_array_append_val(units, unit);

    g_autofree char *text = excerpt_of_product(
        search->products, product, units, search->is_for_model ? MAX(words, FACT_WORDS) : words);

    if (offer && *text)
        json_set_text(offer, "quote", text);
}

void search_set_manner(Search *search, const char *manner)
{
    json_set_text(search->result, "manner", manner);
}
