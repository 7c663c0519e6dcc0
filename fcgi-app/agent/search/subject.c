/* What a question is about: the products that it names, or else what was last shown. */
#include "agent/dialogue.h"
#include "agent/search/offer.h"
#include "agent/search/search.h"
#include "base/text.h"
#include "search/sizes.h"
#include "search/terms.h"
#include "text/wordlist.h"

#define SURE_NAME 0.7F
#define OLDEST_SUBJECT 3 /* answers ago */
#define LONGEST_FOLLOW_UP 14
#define A_COUNT "\\b(${before a count}) \\d+( of| more| please|\\W*$)"
#define TELLING_SHARE 0.3F /* of a question's words */

static bool has_product(const GArray *products, guint32 product)
{
    for (guint i = 0; i < products->len; i++)
        if (g_array_index(products, guint32, i) == product)
            return true;
    return false;
}

/* Adds the products that a JSON list's members have as their `title`. */
static void add_titled(const Index *index, json_object *list, GArray *products)
{
    JSON_FOREACH (each, list) {
        const char *title = json_get_text(each, "title") ?: "";
        guint32 product = 0;

        while (product < index->head->source_count &&
               !g_str_equal(index_text(index, index->sources[product].title), title))
            product++;
        if (product < index->head->source_count && !has_product(products, product))
            g_array_append_val(products, product);
    }
}

static json_object *in_mind(const Turn *turn, const char *key)
{
    return dialogue_about(turn, key) && dialogue_age(turn, key) <= OLDEST_SUBJECT
               ? dialogue_about(turn, key)
               : NULL;
}

/* "And Canada?", "How heavy is it?", "Navy then". */
static bool leans_on_talk(const Query *query)
{
    const char *first = query->words->len > 0 ? query_word(query, 0)->word : "";

    return query->words->len <= LONGEST_FOLLOW_UP &&
           (query_has(query, "refers back") || query_has(query, "similar") ||
            wordlist_has("search", "goes on", first) || query_has(query, "goes on too") ||
            query_count_open(query) <= 1);
}

/* "The last one". */
static void pick_by_place(Query *query, GArray *shown)
{
    static const char *const places[] = {"first", "second", "third", "last"};

    for (guint place = 0; place < G_N_ELEMENTS(places) && shown->len > 1; place++) {
        guint at = place == G_N_ELEMENTS(places) - 1 ? shown->len - 1 : place;

        if (at < shown->len && query_spend_group(query, places[place])) {
            g_array_index(shown, guint32, 0) = g_array_index(shown, guint32, at);
            g_array_set_size(shown, 1);
        }
    }
}

/* "And the large?", but neither "does it run small?" nor "can I order 2?". */
static void move_to_other_size(Search *self, GArray *shown)
{
    Query *query = self->query;
    g_autoptr(GArray) sizes = sizes_of(self->products, g_array_index(shown, guint32, 0));

    if (sizes->len == 1 || text_matches(query->text, wordlist_pattern("dialogue", A_COUNT)))
        return;

    g_autoptr(Query) trial = query_new(query->text, (const Index *[]){NULL}, NULL);
    bool is_picked = strstr(query->plain, " the ") && strstr(query->plain, " one ");

    if (sizes_choose(self->products, trial, sizes) && (is_picked || query_count_open(trial) == 0)) {
        self->has_size = true;
        g_array_append_vals(g_array_set_size(shown, 0), sizes->data, sizes->len);
        for (guint i = 0; i < MIN(query->words->len, trial->words->len); i++)
            query_word(query, i)->is_spent |= query_word(trial, i)->is_spent;
    }
}

/* "Moss" may be the name of a product, but first of all it is a colour of the one just shown. */
static void spend_options(Search *self, const GArray *shown)
{
    const struct source *product = &self->products->sources[g_array_index(shown, guint32, 0)];

    json_object_put(offer_of(self->turn->services->db, index_text(self->products, product->title),
                             self->query, &self->wish, NULL, &self->error));
}

/* This spares most questions the call to the database. */
static bool may_hold_code(const Index *products, const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t\r\n,;:?!()\"'", -1);

    for (char **piece = pieces; *piece; piece++)
        if (strpbrk(*piece, "0123456789_-") &&
            index_postings(products, term_of_code(*piece)).is_known)
            return true;
    return index_postings(products, term_of_code(text)).is_known;
}

static bool take_exact_names(Search *self)
{
    g_autoptr(json_object) named =
        self->error || !may_hold_code(self->products, self->query->text)
            ? NULL
            : db_call(self->turn->services->db, "select agent.titles_named($1)",
                      DB_ARGS(self->query->text), &self->error);

    add_titled(self->products, named, self->subject);
    for (guint i = 0; self->subject->len > 0 && i < self->query->words->len; i++)
        query_word(self->query, i)->is_spent = true;
    return self->subject->len > 0;
}

/* Of "the jacket" in a shop of many, the size that is asked for, or else the one just shown. */
static void take_named(Search *self, const GArray *shown)
{
    GArray *named = self->naming->products;

    self->has_size = self->naming->groups == 1 && sizes_are_of_one(self->products, named) &&
                     sizes_choose(self->products, self->query, named);
    for (guint i = 0; self->naming->groups == 1 && i < shown->len; i++)
        if (has_product(named, g_array_index(shown, guint32, i)))
            g_array_append_val(self->subject, g_array_index(shown, guint32, i));
    self->is_subject_sure = self->naming->strength >= SURE_NAME || self->subject->len > 0;
    if (self->subject->len == 0)
        g_array_append_vals(self->subject, named->data, named->len);
}

static float best_share(const Index *index, const float *shares, const GArray *products)
{
    float best = 0;

    for (guint i = 0; i < products->len; i++) {
        const struct source *source = &index->sources[g_array_index(products, guint32, i)];

        for (guint32 unit = source->first_unit; unit < source->end_unit; unit++)
            best = MAX(best, shares[unit]);
    }
    return best;
}

/* "How long does the battery last?" is about what was just shown, if that has a battery. */
static bool fits_better_than_named(const Search *self, const GArray *shown)
{
    g_autofree float *shares = query_match_words(self->query, self->products);

    return best_share(self->products, shares, shown) >
           MAX(best_share(self->products, shares, self->naming->products), TELLING_SHARE);
}

static void take_passage(Search *self, json_object *passage)
{
    guint64 digest = json_get_int(passage, "digest");

    for (guint32 unit = 0; unit < self->texts->head->unit_count && !self->last; unit++)
        if (self->texts->units[unit].digest == digest)
            self->last = &self->texts->units[unit];
    self->repeats_last =
        self->last && self->subject->len == 0 && query_asks_only_measures(self->query);
}

static bool has_figure(json_object *passage)
{
    return strpbrk(json_get_text(passage, "text"), "0123456789") != NULL;
}

/* The passage that a follow-up most likely means: a table's row, or else one with a figure. */
static json_object *find_main_passage(json_object *result)
{
    json_object *main = NULL;

    JSON_FOREACH (passage, json_get(result, "passages"))
        if (!json_get_bool(passage, "is_extra") &&
            (!main || (has_figure(passage) && !has_figure(main)) ||
             (json_get_bool(passage, "is_row") && !json_get_bool(main, "is_row") &&
              g_str_equal(json_get_text(passage, "heading"), json_get_text(main, "heading")))))
            main = passage;
    return main;
}

void search_find_subject(Search *search, bool stays)
{
    json_object *products = in_mind(search->turn, "shown"),
                *passage = in_mind(search->turn, "passage");
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint32));
    bool leans = leans_on_talk(search->query);

    add_titled(search->products, products, shown);
    pick_by_place(search->query, shown);
    if (shown->len == 1 && search->query->words->len <= LONGEST_FOLLOW_UP) {
        guint open = query_count_open(search->query);

        move_to_other_size(search, shown);
        spend_options(search, shown);
        leans |= query_count_open(search->query) < MIN(open, 2) ||
                 (open == 2 && strstr(search->query->plain, " the "));
    }
    search->naming =
        naming_read(search->query, search->products, search->texts,
                    search->shopping >= 0.5F && query_has(search->query, "asks offer"));

    bool is_short = search->query->words->len <= LONGEST_FOLLOW_UP;

    g_array_set_size(shown, stays ? MIN(shown->len, 1) : shown->len);
    stays |= shown->len == 1 && is_short && fits_better_than_named(search, shown);
    search->subject = g_array_new(FALSE, FALSE, sizeof(guint32));
    search->choice =
        leans && json_length(products) == 1 ? json_get(json_at(products, 0), "choice") : NULL;

    if (take_exact_names(search)) {
        search->is_subject_sure = search->is_subject_new = true;
    } else if (stays || (leans && shown->len > 0 &&
                         (search->naming->groups == 0 || query_has(search->query, "similar") ||
                          (search->naming->strength < SURE_NAME &&
                           query_has(search->query, "refers back"))))) {
        g_array_append_vals(search->subject, shown->data, shown->len);
        search->is_subject_sure = true;
    } else {
        take_named(search, shown);
        search->is_subject_new = true;
        search->might_stay = shown->len > 0 && is_short && strstr(search->query->plain, " the ");
    }
    if (passage && !(search->is_subject_new && search->is_subject_sure) &&
        (leans || query_count_open(search->query) <= 2))
        take_passage(search, passage);
}

void search_remember(Search *search)
{
    json_object *offers = json_get(search->result, "offers");
    json_object *passage = find_main_passage(search->result);
    g_autoptr(json_object) shown = json_object_new_array();
    g_autoptr(json_object) variants = json_object_new_array();

    JSON_FOREACH (offer, offers) {
        json_object *brief = json_texts("title", json_get_text(offer, "title"), NULL);

        json_set(brief, "choice", json_object_get(json_get(offer, "choice")));
        json_object_array_add(shown, brief);
    }
    JSON_FOREACH (variant, json_get(search->result, "products")) {
        json_object *brief = json_texts("name", json_get_text(variant, "name"), NULL);

        json_set_int(brief, "id", json_get_int(variant, "id"));
        json_set_bool(brief, "in_stock", json_get_bool(variant, "in_stock"));
        json_object_array_add(variants, brief);
    }
    /* A product that was only mentioned beside a passage is not what "it" will mean. */
    if (json_length(offers) > 0 &&
        (search->is_subject_sure || !json_get_bool(search->result, "leads_with_passage"))) {
        dialogue_set_about(search->turn, "shown", json_object_get(shown));
        dialogue_set_about(search->turn, "products", json_object_get(variants));
    } else if (passage && search->is_subject_new) {
        dialogue_set_about(search->turn, "shown", NULL);
    }
    if (passage) {
        json_object *brief = json_texts("heading", json_get_text(passage, "heading"), NULL);

        json_set_int(brief, "digest", json_get_int(passage, "digest"));
        dialogue_set_about(search->turn, "passage", brief);
    } else if (json_length(offers) > 0) {
        dialogue_set_about(search->turn, "passage", NULL);
    }
}
