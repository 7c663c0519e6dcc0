#include "agent/search/finding.h"

#include "agent/dialogue.h"
#include "agent/search/search.h"
#include "base/text.h"
#include "search/places.h"

#define LONGEST_QUESTION 500
#define SHORTEST_QUESTION 20
#define NEAR 0.3F /* the chance that outweighs a likeness to off-topic talk */
#define RESTATED_GAIN 2
#define POLICY_WORDS 90
#define MOST_VARIANTS_KEPT 8 /* of a product, in `products` */

static void search_clear(Search *search)
{
    g_clear_pointer(&search->query, query_free);
    g_clear_pointer(&search->naming, naming_free);
    g_clear_pointer(&search->subject, g_array_unref);
    g_clear_error(&search->error);
    json_object_put(search->result);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

GArray *search_rank(Search *search, const Query *query, const GArray *subject)
{
    const Index *themes = search->turn->services->library->themes;

    if (themes)
        search->expected = themes_expect(themes, query->meaning);
    return ranking_find(&(struct inquiry){
        .query = query,
        .expected = search->expected,
        .texts = search->texts,
        .products = search->products,
        .reranker = search->is_for_model ? NULL : search->turn->services->encoder,
        .shopping = search->shopping,
        .naming = search->naming,
        .subject = subject,
        .wish = &search->wish,
        .last = search->last,
    });
}

const struct candidate *search_best_of(const GArray *candidates, const Index *index)
{
    static const struct candidate none;

    for (guint i = 0; i < candidates->len; i++)
        if (candidate_at(candidates, i)->index == index)
            return candidate_at(candidates, i);
    return &none;
}

bool search_is_close(const struct candidate *candidate, const struct candidate *best, float ratio)
{
    return candidate->chance > 0 &&
           (candidate == best || ratio * candidate->chance * (1 - best->chance) >=
                                     best->chance * (1 - candidate->chance));
}

bool search_has_shown(const Search *search, const char *list, const char *member, const char *text)
{
    json_object_object_foreach (search->turn->findings, question, found) {
        JSON_FOREACH (each, search->is_for_model || !question ? NULL : json_get(found, list))
            if (strstr(json_get_text(each, member) ?: "", text))
                return true;
    }
    return false;
}

static bool sounds_like_a_customer(const Search *self)
{
    return self->shopping > 0.7F || self->expected.chance > THEMED || self->is_subject_sure ||
           self->last;
}

void search_set_chance(Search *search, float chance)
{
    json_set_double(search->result, "chance", chance);
    json_set_text(search->result, "sureness",
                  chance >= SURE       ? "sure"
                  : chance >= LIKELY   ? "likely"
                  : chance >= DOUBTFUL ? "doubtful"
                                       : "none");
    json_set_bool(search->result, "confident",
                  chance >= (search->is_for_model ? DOUBTFUL : LIKELY));
    json_set_bool(search->result, "is_near",
                  chance > (sounds_like_a_customer(search) ? LIKELY : NEAR) ||
                      (search->is_subject_sure && search->is_subject_new));
}

static bool begin(Search *self, Turn *turn, const char *question, GError **error)
{
    Library *library = turn->services->library;
    g_autofree char *shortened = text_shorten(question, LONGEST_QUESTION);

    if (!turn->findings &&
        !library_refresh(turn->services, json_get(turn->context, "search_version"), error))
        return false;
    turn->findings = turn->findings ?: json_object_new_object();

    struct placing placing = {library->indexes[SHELF_TEXTS], library->indexes[SHELF_PRODUCTS],
                              dialogue_age(turn, "passage") == 1};
    g_autofree char *placed = places_rename(shortened, &placing);

    *self = (Search){
        .turn = turn,
        .texts = library->indexes[SHELF_TEXTS],
        .products = library->indexes[SHELF_PRODUCTS],
        .is_for_model = !turn_is_planned(turn),
        .is_unplaced = placing.is_unplaced,
        .is_part = strlen(question) + SHORTEST_QUESTION < strlen(turn->message),
        .query = library_query(turn->services, placed),
        .result = json_texts("query", shortened, NULL),
    };
    json_set(self->result, "passages", json_object_new_array());
    json_set(self->result, "offers", json_object_new_array());
    return true;
}

static bool only_browses(const Search *self)
{
    const Query *query = self->query;

    return query_count_open(query) == 0 &&
           (wish_has_budget(&self->wish) || self->wish.on_sale || query_has(query, "asks range") ||
            (self->subject->len == 0 && !self->last &&
             (self->wish.order != 0 || query_has(query, "sold out") ||
              query_has(query, "in stock")))) &&
           (self->subject->len == 0 || (!self->is_subject_new && !query_has(query, "refers back")));
}

/* A follow-up that finds nothing at all gets the passage that it follows, with a doubt. */
static void fall_back_on_passage(Search *self)
{
    if (json_get_bool(self->result, "confident") || !self->last ||
        json_length(json_get(self->result, "passages")) > 0)
        return;
    json_set(self->result, "offers", json_object_new_array());
    search_show_passage(self, self->last - self->texts->units, &(int){POLICY_WORDS / 2}, false);
    search_set_chance(self, DOUBTFUL);
}

static void decide(Search *self)
{
    bool wants_other = (query_has(self->query, "similar") && query_count_open(self->query) <= 3) ||
                       (self->wish.order != 0 && !self->is_subject_new && self->subject->len == 1 &&
                        query_has(self->query, "something"));

    if (self->subject->len > 0 && self->is_subject_sure && wants_other) {
        search_for_similar(self);
    } else if (only_browses(self)) {
        search_browse(self);
    } else if (self->repeats_last) {
        search_show_passage(self, self->last - self->texts->units, &(int){POLICY_WORDS}, false);
        search_set_chance(self, 1);
    } else if (self->subject->len > 0) {
        search_about_subject(self);
    } else {
        search_openly(self);
    }
    fall_back_on_passage(self);
}

static void list_variants(json_object *result)
{
    json_object *products = json_object_new_array();

    JSON_FOREACH (offer, json_get(result, "offers"))
        JSON_FOREACH (variant, json_get(offer, "variants"))
            if (variant_index < MOST_VARIANTS_KEPT)
                json_object_array_add(products, json_object_get(variant));
    json_set(result, "products", products);
}

static bool search_for(Search *self, Turn *turn, const char *question, bool stays, GError **error)
{
    float topics[TOPIC_COUNT];

    if (!begin(self, turn, question, error))
        return false;
    (self->is_for_model ? labeller_glance : labeller_judge)(turn->services->library->topics,
                                                            self->query->text, topics);
    self->shopping = topics[TOPIC_PRODUCTS];
    self->wish = wish_read(self->query);
    search_find_subject(self, stays);
    if (!self->error)
        decide(self);
    if (self->error) {
        g_propagate_error(error, g_steal_pointer(&self->error));
        return false;
    }
    list_variants(self->result);
    json_set_bool(self->result, "exact", self->is_subject_sure);
    json_set_bool(self->result, "asks_for_product",
                  self->shopping >= MAX(self->expected.chance, 0.5F) && !self->is_subject_sure);
    return true;
}

static float chance_of(const Search *self)
{
    return (float)json_get_double(self->result, "chance");
}

bool finding_is_empty(json_object *result)
{
    return json_get(result, "confident") && !json_get_bool(result, "confident");
}

bool finding_answers(json_object *found)
{
    return json_get_bool(found, "confident") &&
           g_strcmp0(json_get_text(found, "manner"), "not_described") != 0;
}

/* Even a description that may not answer is better than nothing, unless a policy was asked for. */
static bool stays_better(const Search *typed, const Search *stayed)
{
    return finding_answers(stayed->result) ||
           (!json_get_bool(typed->result, "confident") && typed->expected.chance < THEMED);
}

/* The model saw the message alone, so it cannot have restated a follow-up. */
static bool wants_restatement(const Search *self)
{
    return self->turn->restatement && chance_of(self) < SURE && !self->is_part && !self->last &&
           self->is_subject_new;
}

/* A model may have twisted the question, so its version must do far better, and is never sure. */
static Search *better_of(Search *typed, Search *restated)
{
    if (chance_of(restated) <= MAX(LIKELY, RESTATED_GAIN * chance_of(typed)))
        return typed;
    json_set_text(restated->result, "sureness", "likely");
    /* The model was told of a shop, so it makes any English talk sound like a customer's. */
    if (query_has(typed->query, "common"))
        json_set_bool(restated->result, "is_near", json_get_bool(typed->result, "is_near"));
    return restated;
}

json_object *finding_for(Turn *turn, const char *question, GError **error)
{
    g_auto(Search) typed = {0};
    g_auto(Search) second = {0};
    Search *search = &typed;

    if (json_get(turn->findings, question))
        return json_get(turn->findings, question);

    gint64 began = g_get_monotonic_time();

    if (!search_for(&typed, turn, question, false, error))
        return NULL;
    if (typed.might_stay && !finding_answers(typed.result)) {
        if (!search_for(&second, turn, question, true, error))
            return NULL;
        search = stays_better(&typed, &second) ? &second : &typed;
    } else if (wants_restatement(&typed)) {
        if (!search_for(&second, turn, turn->restatement, false, error))
            return NULL;
        search = better_of(&typed, &second);
    }
    search_remember(search);
    turn->searched_us += g_get_monotonic_time() - began;
    json_set(turn->findings, question, json_object_get(search->result));
    return search->result;
}

json_object *finding_named(Turn *turn, const char *words, GError **error)
{
    g_auto(Search) search = {0};

    if (!begin(&search, turn, words, error))
        return NULL;
    search.wish = wish_read(search.query);
    search_find_subject(&search, false);
    search_show_subject(&search);
    if (search.error) {
        g_propagate_error(error, g_steal_pointer(&search.error));
        return NULL;
    }
    list_variants(search.result);
    json_set_bool(search.result, "exact", query_count_open(search.query) == 0);
    return json_object_get(search.result);
}

json_object *finding_of_policy(Turn *turn, const char *text, GError **error)
{
    g_auto(Search) search = {0};

    if (!begin(&search, turn, text, error))
        return NULL;
    search.products = NULL;

    g_autoptr(GArray) candidates = search_rank(&search, search.query, NULL);
    const struct candidate *best = search_best_of(candidates, search.texts);

    if (best->chance < DOUBTFUL)
        return json_object_new_object();
    search_show_passage(&search, best->unit, &(int){POLICY_WORDS}, false);
    return json_object_get(json_at(json_get(search.result, "passages"), 0));
}

static json_object *find_entries(Services *services, const char *question, size_t limit,
                                 const Encoder *reranker)
{
    const Index *texts = services->library->indexes[SHELF_TEXTS];
    g_autoptr(Query) query = library_query(services, question);
    g_autoptr(GArray) candidates = ranking_find(&(struct inquiry){
        .query = query, .texts = texts, .reranker = reranker, .most_entries = limit});
    json_object *results = json_object_new_array();

    for (guint i = 0; i < MIN(candidates->len, limit); i++) {
        const struct source *entry = candidate_source(candidate_at(candidates, i));
        json_object *result = json_texts("id", index_text(texts, entry->key), "question",
                                         index_text(texts, entry->title), "answer",
                                         index_text(texts, entry->body), NULL);

        json_set_double(result, "score", candidate_at(candidates, i)->chance);
        json_object_array_add(results, result);
    }
    return results;
}

json_object *finding_in_faq(Services *services, const char *question, size_t limit, GError **error)
{
    if (!library_refresh(services, NULL, error))
        return NULL;

    json_object *reply = json_object_new_object();
    json_object *results = find_entries(services, question, limit, services->encoder);

    json_set(reply, "results", results);
    json_set_bool(reply, "confident", json_get_double(json_at(results, 0), "score") >= LIKELY);
    return reply;
}

json_object *finding_nearest_entry(Services *services, const char *question)
{
    g_autoptr(json_object) results = find_entries(services, question, 1, NULL);

    return json_get_double(json_at(results, 0), "score") >= DOUBTFUL / 2
               ? json_object_get(json_at(results, 0))
               : NULL;
}

bool finding_note_unanswered(Turn *turn, const char *question, GError **error)
{
    return !turn->id || db_run(turn->services->db, "select agent.note_unanswered($1, $2)",
                               DB_ARGS(turn->id, question), error);
}
