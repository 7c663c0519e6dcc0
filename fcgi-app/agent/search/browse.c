/* Answers a question that names no product: "anything similar?", "what is on sale?". */
#include <math.h>

#include "agent/search/offer.h"
#include "agent/search/search.h"

static float likeness_of_products(const Index *index, const struct source *a,
                                  const struct source *b)
{
    float sum = 0;

    /* Title with title, labels with labels, and the first sentences. */
    for (guint32 i = 0; i < 3 && a->first_unit + i < a->end_unit && b->first_unit + i < b->end_unit;
         i++)
        sum += vector_likeness(index_vector(index, a->first_unit + i),
                               index_vector(index, b->first_unit + i));
    return sum / 3;
}

void search_for_similar(Search *search)
{
    const Index *index = search->products;
    const struct source *like = &index->sources[g_array_index(search->subject, guint32, 0)];
    g_autofree char *labels = index_read_unit(index, MIN(like->first_unit + 1, like->end_unit - 1));
    g_autoptr(Query) query = query_new(labels, (const Index *[]){index, NULL}, NULL);
    struct hit hits[MOST_LISTED];
    size_t count = 0;
    g_autofree float *words = query_match_words(query, index);

    for (guint32 product = 0; product < index->head->source_count; product++) {
        const struct source *other = &index->sources[product];
        float score = likeness_of_products(index, like, other) +
                      words[MIN(other->first_unit + 1, other->end_unit - 1)];
        bool is_priced = search->wish.order == 0 ||
                         (other->least_price - like->least_price) * (float)search->wish.order < 0;

        if (other != like && score > 0.1F && is_priced && wish_allows(&search->wish, other))
            hits_offer(hits, &count, MOST_LISTED, (struct hit){product, score});
    }
    search->choice = NULL;
    for (size_t i = 0; i < count && search_count_products(search) < MOST_SUGGESTED; i++) {
        g_autoptr(json_object) offer =
            search_find_offer(search, search_title_of(search, hits[i].unit));

        if (offer && offer_can_be_had(offer) && hits[i].score >= 0.6F * hits[0].score) {
            search_quote(search, offer, hits[i].unit, NULL, REASON_WORDS);
            json_object_array_add(json_get(search->result, "offers"), g_steal_pointer(&offer));
        }
    }
    search_set_manner(search, search_count_products(search) > 0 ? "similar" : "none_such");
    search_set_chance(search, 1);
}

static const char *bound(double amount, char digits[G_ASCII_DTOSTR_BUF_SIZE])
{
    return isfinite(amount) ? g_ascii_dtostr(digits, G_ASCII_DTOSTR_BUF_SIZE, amount) : NULL;
}

void search_browse(Search *search)
{
    const struct wish *wish = &search->wish;
    const char *in_stock = query_has(search->query, "sold out")   ? "false"
                           : query_has(search->query, "in stock") ? "true"
                                                                  : NULL;
    char least[G_ASCII_DTOSTR_BUF_SIZE], most[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(json_object) found =
        db_call(search->turn->services->db, "select agent.browse_products($1, $2, $3, $4, $5)",
                DB_ARGS(bound(wish->least, least), bound(wish->most, most), DB_INT(wish->order),
                        DB_FLAG(wish->on_sale), in_stock),
                &search->error);

    JSON_FOREACH (title, json_get(found, "titles")) {
        json_object *offer = wish->order == 0 || title_index < MOST_SUGGESTED
                                 ? search_show_product(search, json_object_get_string(title))
                                 : NULL;

        if (offer && g_strcmp0(in_stock, "false") == 0)
            json_set_bool(offer, "names_sold_out", true);
    }
    if (search_count_products(search) == 0)
        search_set_manner(search, "none_such");
    else if (wish->order != 0)
        search_set_manner(search, wish->order > 0 ? "cheapest" : "dearest");
    else if (json_get_int(found, "total") > MOST_LISTED)
        json_set_int(search->result, "total", json_get_int(found, "total"));
    if (query_has(search->query, "asks range"))
        json_set(search->result, "categories", json_object_get(json_get(found, "categories")));
    json_set_bool(search->result, "by_availability", in_stock != NULL);
    search_set_chance(search, 1);
}
