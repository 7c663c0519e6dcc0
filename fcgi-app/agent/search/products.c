/* Decides which products an answer shows, what it says of each, and which passages go with them. */
#include <math.h>

#include "agent/search/offer.h"
#include "agent/search/search.h"
#include "search/sizes.h"

#define ANSWER_WORDS 98
#define HEDGED_WORDS 80  /* leaves room for the offer of a ticket */
#define PART_WORDS 66    /* for one of several questions */
#define DOUBTED_WORDS 24 /* one sentence */
#define OFFER_WORDS 14   /* a product's name, price and stock */
#define DESCRIPTION_WORDS 72
#define CLOSE_RATIO 9
#define SURELY_THEMED 0.9F
#define TWIN_RATIO 1.3F

static int by_price(const void *a, const void *b, void *data)
{
    const Search *self = data;
    const struct source *first = &self->products->sources[*(const guint32 *)a];
    const struct source *second = &self->products->sources[*(const guint32 *)b];
    float more = self->wish.order < 0 ? second->most_price - first->most_price
                                      : first->least_price - second->least_price;

    return (more > 0) - (more < 0);
}

static void list(Search *self, GArray *products, bool describes)
{
    bool is_few = products->len <= MOST_SUGGESTED;

    if (self->wish.order != 0 && products->len > 1) {
        g_array_sort_with_data(products, by_price, self);
        search_set_manner(self, self->wish.order > 0 ? "cheapest" : "dearest");
    }
    for (guint i = 0; i < MIN(products->len, self->wish.order ? MOST_SUGGESTED : MOST_LISTED);
         i++) {
        guint32 product = g_array_index(products, guint32, i);
        json_object *offer = search_show_product(self, search_title_of(self, product));

        if (offer && is_few)
            json_set_bool(offer, "in_full",
                          products->len == 1 || json_get_bool(offer, "is_chosen"));
        if (is_few && (describes || self->is_for_model))
            search_quote(self, offer, product, NULL,
                         products->len == 1 ? FACT_WORDS : 2 * FACT_WORDS / (int)products->len);
    }
    if (products->len > MOST_LISTED && self->wish.order == 0)
        json_set_int(self->result, "total", products->len);
    search_set_chance(self, search_count_products(self) > 0);
}

/* Leaves those that meet the wish; or all, if none does, and then the answer says so. */
static void apply_wish(Search *self)
{
    guint32 *products = (guint32 *)self->subject->data;
    guint kept = 0;

    for (guint i = 0; i < self->subject->len; i++)
        if (wish_allows(&self->wish, &self->products->sources[products[i]]))
            products[kept++] = products[i];
    if (kept > 0) {
        g_array_set_size(self->subject, kept);
        return;
    }
    if (!self->is_subject_sure)
        return;
    if (wish_has_budget(&self->wish))
        search_set_manner(self, "none_in_budget");
    self->wish = (struct wish){-INFINITY, INFINITY, self->wish.order};
}

/* "The 8 cup" is a size of some of the products that were named, and so picks them. */
static bool choose_variants(Search *self)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint i = 0; self->subject->len <= MOST_LISTED && i < self->subject->len; i++) {
        guint32 product = g_array_index(self->subject, guint32, i);
        g_autoptr(json_object) offer = search_find_offer(self, search_title_of(self, product));

        if (offer && !json_object_equal(json_get(offer, "choice"), self->choice) &&
            json_object_object_length(json_get(offer, "choice")) > 0)
            g_array_append_val(chosen, product);
    }
    if (chosen->len > 0 && self->naming->groups <= 1 && query_count_open(self->query) == 0) {
        g_array_set_size(self->subject, 0);
        g_array_append_vals(self->subject, chosen->data, chosen->len);
    }
    return chosen->len > 0;
}

void search_show_subject(Search *search)
{
    choose_variants(search);
    list(search, search->subject, false);
}

/* The products of the candidates that are close to the best of them, each with its reason. */
static void suggest(Search *self, const GArray *candidates, guint most, float ratio)
{
    const struct candidate *best = search_best_of(candidates, self->products);
    g_autoptr(GArray) products = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = candidate_at(candidates, i);
        bool is_new = candidate->index == self->products && search_is_close(candidate, best, ratio);

        for (guint other = 0; is_new && other < products->len; other++)
            is_new = !sizes_are_alike(self->products, g_array_index(products, guint32, other),
                                      candidate_unit(candidate)->source);
        if (is_new)
            g_array_append_val(products, candidate_unit(candidate)->source);
    }
    if (self->wish.order != 0)
        g_array_sort_with_data(products, by_price, self);
    for (guint i = 0; i < MIN(products->len, most); i++) {
        guint32 product = g_array_index(products, guint32, i);

        search_quote(self, search_show_product(self, search_title_of(self, product)), product,
                     candidates, products->len == 1 && most > 1 ? FACT_WORDS : REASON_WORDS);
    }
}

static int words_for(const Search *self, float chance)
{
    int words = chance >= SURE ? ANSWER_WORDS : chance >= LIKELY ? HEDGED_WORDS : DOUBTED_WORDS;

    return self->is_part ? MIN(words, PART_WORDS) : words;
}

/* An FAQ's "Yes" to another question misleads, and a product that nobody asked for is a nuisance.
 */
static bool is_worth_a_guess(const Search *self, const struct candidate *candidate)
{
    enum source_kind kind = candidate_source(candidate)->kind;

    return kind == SOURCE_PAGE || (kind == SOURCE_PRODUCT && self->shopping >= 0.5F);
}

/* "Postage to Whitehorse?": if the shop has no such word and no row stands out, none is known. */
static bool is_guess_among_rows(const Search *self, const GArray *candidates,
                                const struct candidate *best)
{
    bool has_unknown_word = false, has_twin = false;

    for (guint i = 0; i < self->query->words->len; i++)
        has_unknown_word |=
            query_is_open(query_word(self->query, i)) && !query_word(self->query, i)->is_known;
    for (guint i = 0; best->index && i < candidates->len; i++) {
        const struct candidate *other = candidate_at(candidates, i);

        has_twin |= other != best && other->index == best->index &&
                    candidate_unit(other)->kind == UNIT_ROW &&
                    candidate_unit(other)->block == candidate_unit(best)->block &&
                    search_is_close(other, best, TWIN_RATIO);
    }
    return (has_unknown_word && has_twin) ||
           (self->is_unplaced && best->index && candidate_unit(best)->kind == UNIT_ROW);
}

static void answer_from(Search *self, const GArray *candidates)
{
    const struct candidate *passage = search_best_of(candidates, self->texts);
    const struct candidate *product = search_best_of(candidates, self->products);
    float chance = MAX(passage->chance, product->chance);

    if (chance >= LIKELY && chance == passage->chance && !self->is_for_model &&
        is_guess_among_rows(self, candidates, passage)) {
        json_set_bool(self->result, "leads_with_passage", true);
        search_show_passages(self, candidates, 2 * DOUBTED_WORDS, 2);
        search_set_chance(self, DOUBTFUL);
        return;
    }

    int words = words_for(self, chance);

    search_set_chance(self, chance);
    if (chance < (self->is_for_model ? DOUBTFUL / 2 : DOUBTFUL))
        return;
    if (chance < LIKELY && !self->is_for_model &&
        !is_worth_a_guess(self, product->chance > passage->chance ? product : passage)) {
        search_set_chance(self, 0);
        return;
    }
    if (product->chance > passage->chance) {
        bool has_passage = chance >= LIKELY && search_is_close(passage, product, 4);
        int most = chance < LIKELY ? 1 : has_passage || self->is_part ? 2 : MOST_SUGGESTED;

        suggest(self, candidates, most, CLOSE_RATIO);
        search_show_passages(self, candidates,
                             words - (int)search_count_products(self) *
                                         (OFFER_WORDS + REASON_WORDS - 8),
                             has_passage);
        return;
    }

    bool has_product =
        search_is_close(product, passage, 3) && (chance >= LIKELY || self->is_for_model);

    json_set_bool(self->result, "leads_with_passage", true);
    search_show_passages(self, candidates, has_product ? words - OFFER_WORDS - REASON_WORDS : words,
                         chance < LIKELY ? 1
                         : chance < SURE ? 2
                                         : 3);
    if (has_product)
        suggest(self, candidates, 1, 1);
}

void search_openly(Search *search)
{
    g_autoptr(GArray) candidates = search_rank(search, search->query, NULL);

    answer_from(search, candidates);
}

/* With its name in the question, every sentence of a product would seem to answer. */
static GArray *rank_within_subject(Search *self)
{
    const Index *themes = self->turn->services->library->themes;
    g_autoptr(Query) bare = themes ? library_query(self->turn->services, self->naming->bare) : NULL;
    /* "Is postage free for the Borough helmet?" is not about helmets. */
    g_autoptr(Query) query = bare && themes_expect(themes, bare->meaning).chance >= SURELY_THEMED
                                 ? g_steal_pointer(&bare)
                                 : library_query(self->turn->services, self->naming->unnamed);

    for (guint i = 0; i < self->query->words->len; i++)
        if (query_word(self->query, i)->is_spent)
            query_spend(query, query_word(self->query, i)->word);

    return search_rank(self, query, self->subject);
}

static GArray *only_passages(const Search *self, const GArray *candidates)
{
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    for (guint i = 0; i < candidates->len; i++)
        if (candidate_at(candidates, i)->index == self->texts)
            g_array_append_vals(passages, candidate_at(candidates, i), 1);
    return passages;
}

static void answer_about_one(Search *self, bool asks_offer)
{
    g_autoptr(GArray) candidates = rank_within_subject(self);
    const struct candidate *passage = search_best_of(candidates, self->texts);
    const struct candidate *fact = search_best_of(candidates, self->products);
    guint32 product = g_array_index(self->subject, guint32, 0);
    bool is_shown = search_has_shown(self, "offers", "title", search_title_of(self, product));
    /* "Is it microwave safe, and can I return it?" has two answers, however sure the first is. */
    bool has_passage =
        passage->chance >= LIKELY && (search_is_close(passage, fact, 3) ||
                                      (passage->fit >= GOOD_FIT && fact->fit < passage->fit / 2));
    bool has_fact = !has_passage || search_is_close(fact, passage, self->is_subject_new ? 8 : 25);
    float chance = MAX(passage->chance, fact->chance);
    int words = words_for(self, asks_offer ? 1 : MAX(chance, LIKELY)) - OFFER_WORDS;

    if (has_passage && !asks_offer &&
        (is_shown ? passage->chance > fact->chance : !has_fact && !self->is_subject_new)) {
        g_autoptr(GArray) passages = only_passages(self, candidates);

        answer_from(self, passages);
        search_show_exception(self, passage, &words);
        return;
    }

    if (is_shown && !asks_offer && fact->index &&
        search_has_shown(self, "offers", "quote",
                         index_text(self->products, candidate_unit(fact)->text))) {
        search_set_chance(self, chance >= LIKELY ? chance : 0);
        return;
    }

    json_object *offer = search_show_product(self, search_title_of(self, product));

    json_set_bool(self->result, "leads_with_passage",
                  has_passage && !asks_offer && passage->chance > fact->chance &&
                      fact->chance < SURE);
    words -=
        search_show_passages(self, candidates, has_fact ? words / 2 : words, has_passage ? 2 : 0);
    if ((has_passage || (self->expected.chance > THEMED && fact->chance < SURE)) &&
        search_show_exception(self, passage, &words))
        chance = MAX(chance, LIKELY);
    if (has_fact)
        search_quote(
            self, offer, product, candidates,
            MIN(words, fact->chance >= 0.8F || asks_offer ? FACT_WORDS : DESCRIPTION_WORDS));
    if (offer)
        json_set_bool(offer, "in_full", asks_offer || (chance < SURE && has_fact));
    if (chance < LIKELY && !asks_offer)
        search_set_manner(self, "not_described");
    search_set_chance(self, !offer ? 0 : asks_offer ? 1 : MAX(chance, LIKELY));
}

/* They have one description, so the first answers for all. But its price and stock do not. */
static void answer_about_sizes(Search *self)
{
    g_autoptr(GArray) sizes = g_array_copy(self->subject);

    g_array_set_size(self->subject, 1);
    answer_about_one(self, false);
    if (search_count_products(self) == 0 || json_get_bool(self->result, "leads_with_passage"))
        return;
    json_set_bool(json_at(json_get(self->result, "offers"), 0), "in_full", false);
    for (guint i = 1; i < MIN(sizes->len, MOST_LISTED); i++)
        search_show_product(self, search_title_of(self, g_array_index(sizes, guint32, i)));
}

void search_about_subject(Search *search)
{
    apply_wish(search);

    bool is_chosen = choose_variants(search);
    bool asks_offer = query_has(search->query, "asks offer");

    if (sizes_are_of_one(search->products, search->subject)) {
        is_chosen |= !search->has_size && search->naming->groups <= 1 &&
                     sizes_choose(search->products, search->query, search->subject);
        query_spend_group(search->query, "smaller");
        query_spend_group(search->query, "larger");
    }

    guint open = query_count_open(search->query);

    if (open == 0 || (search->naming->groups > 1 && query_has(search->query, "compare"))) {
        list(search, search->subject,
             !is_chosen && search->wish.order == 0 &&
                 (!asks_offer || query_has(search->query, "asks sizes")));
    } else if (!search->is_subject_sure) {
        search_openly(search);
    } else if (search->subject->len == 1) {
        answer_about_one(search, asks_offer || (is_chosen && open <= 1));
    } else if (sizes_are_of_one(search->products, search->subject) && !asks_offer) {
        answer_about_sizes(search);
    } else {
        g_autoptr(GArray) candidates = rank_within_subject(search);

        answer_from(search, candidates);
        if (search_count_products(search) == 0 &&
            json_length(json_get(search->result, "passages")) == 0) {
            list(search, search->subject, !asks_offer);
            search_set_chance(search, asks_offer ? 1 : LIKELY);
        }
    }
}
