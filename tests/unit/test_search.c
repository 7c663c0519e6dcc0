/* The index, the ranking and what a question says of products, with no database. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/settings.h"
#include "base/share.h"
#include "clients/embeddings.h"
#include "search/figures.h"
#include "search/grouping.h"
#include "search/naming.h"
#include "search/places.h"
#include "search/ranking.h"
#include "search/shelving.h"
#include "search/variants.h"
#include "text/speller.h"
#include "text/words.h"

static Index *index_of(const char *sources, void (*shelve)(IndexWriter *, json_object *))
{
    g_autoptr(json_object) list = json_parse(sources, -1, NULL);
    g_autoptr(IndexWriter) writer = index_writer_new();

    g_assert_nonnull(list);
    JSON_FOREACH (source, json_get(list, "entries") ?: list)
        shelve(writer, source);
    return index_writer_finish(writer, (struct index_stamp){0}, NULL, memfd_create("test", 0),
                               NULL);
}

static Query *plain_query(const char *text)
{
    return query_new(text, (const Index *[]){NULL}, NULL);
}

static void test_words_ignore_case_accents_and_apostrophes(void)
{
    g_auto(GStrv) words = words_split("DON’T e-mail Zoë's ＰＣ!");
    g_autofree char *joined = g_strjoinv(" ", words);

    g_assert_cmpstr(joined, ==, "dont e mail zoes pc");
}

static bool is_listed(const char *word, const void *list)
{
    return g_strv_contains(list, word);
}

static void test_one_slip_is_mended(void)
{
    static const char *const known[] = {"password", "gift", "card", "headphones", NULL};
    static const char *const cases[][2] = {
        {"pasword", "password"},  {"passwrod", "password"},    {"passsword", "password"},
        {"passwird", "password"}, {"giftcard", "gift card"},   {"cart", "cart"},
        {"lassword", "lassword"}, {"headfones", "headphones"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, g_free, TRUE);

        speller_mend(cases[i][0], is_listed, known, words);

        g_autofree char *mended = g_strjoinv(" ", (char **)words->pdata);

        g_assert_cmpstr(mended, ==, cases[i][1]);
    }
}

/* The expected numbers are the models' own, computed in 32-bit floats with NumPy. */
static void test_the_models_agree_with_the_reference(void)
{
    g_autofree char *folder = settings_cache(g_getenv("MODELS_DIR"), "models");
    g_autoptr(GError) error = NULL;
    g_autoptr(Encoder) encoder = encoder_open(folder, &error);
    static const struct {
        const char *text;
        float start[6];
    } cases[] = {
        {"how often should i be descaling my kettle",
         {-0.0263F, -0.0035F, 0.0102F, -0.0096F, -0.1094F, -0.0608F}},
        {"Café crème: £3.45 — isn't it naïve? 日本 🙂",
         {0.0415F, 0.0172F, 0.0873F, 0.0108F, 0.044F, 0.0118F}},
    };

    g_assert_no_error(error);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) packed = encoder_embed(encoder, cases[i].text);
        struct vector vector = vector_of(packed);

        for (size_t d = 0; d < G_N_ELEMENTS(cases[i].start); d++)
            g_assert_cmpfloat_with_epsilon(vector.scale * (float)vector.values[d],
                                           cases[i].start[d], 0.012);
    }
    g_assert_cmpfloat_with_epsilon(
        encoder_rerank(encoder, "how often should i descale",
                       "In a hard water area, descale kettles and machines every four weeks."),
        6.62, 0.4);
    g_assert_cmpfloat_with_epsilon(
        encoder_rerank(encoder, "do you take amex", "We roast every Monday and Thursday."), -11.35,
        0.4);
}

static void test_each_demo_question_finds_its_own_entry_by_words(void)
{
    g_autofree char *text = share_read("data/faq.json", NULL);
    g_autoptr(Index) index = index_of(text, shelve_text);

    g_assert_cmpuint(index->head->source_count, >=, 30);
    for (const struct source *entry = index->sources;
         entry < index->sources + index->head->source_count; entry++) {
        g_autoptr(Query) query =
            query_new(index_text(index, entry->title), (const Index *[]){index, NULL}, NULL);
        g_autoptr(GArray) found = ranking_find(&(struct inquiry){.query = query, .texts = index});

        g_assert_true(candidate_source((struct candidate *)found->data) == entry);
    }
}

static void test_an_empty_index_finds_nothing(void)
{
    g_autoptr(Index) index = index_new_empty(NULL);
    g_autoptr(Query) query = query_new("returns", (const Index *[]){index, NULL}, NULL);
    g_autoptr(GArray) found = ranking_find(&(struct inquiry){.query = query, .texts = index});

    g_assert_cmpuint(found->len, ==, 0);
}

static void test_a_file_that_is_cut_short_is_no_index(void)
{
    g_autoptr(Index) index =
        index_of("[{\"question\": \"Why?\", \"answer\": \"So.\"}]", shelve_text);
    int file = memfd_create("test", 0);

    g_assert_cmpint(write(file, index->head, index->head->size - 8), >, 0);
    g_assert_null(index_map(file));
}

static void test_a_budget_is_read(void)
{
    static const struct {
        const char *text;
        double least, most;
    } cases[] = {
        {"a grinder under £100", -INFINITY, 100},
        {"anything above $600 and below $1,000?", 600, 1000},
        {"between 20 and 40 euros", 20, 40},
        {"30 bucks tops", -INFINITY, 30},
        {"a present under twenty quid", -INFINITY, 20},
        {"something for a cat, under a tenner", -INFINITY, 10},
        {"can I use more than one", -INFINITY, INFINITY},
        {"about 20 quid", -INFINITY, 23},
        {"wireless under 100", -INFINITY, 100},
        {"no more than 12,50 €", -INFINITY, 12.5},
        {"a monitor under 30 inches", -INFINITY, INFINITY},
        {"the £25 gift card", -INFINITY, INFINITY},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Query) query = plain_query(cases[i].text);
        struct wish wish = wish_read(query);

        g_test_message("%s", cases[i].text);
        g_assert_cmpfloat(wish.least, ==, cases[i].least);
        g_assert_cmpfloat(round(wish.most * 100) / 100, ==, cases[i].most);
    }
}

static void test_variants_are_chosen(void)
{
    g_autoptr(json_object) variants = json_object_new_array();
    static const char *const cases[][2] = {
        {"the teal one", "{\"Colour\":[\"Teal\"]}"},
        {"a kilo in sky blue", "{\"Size\":[\"1kg\"],\"Colour\":[\"Sky blue\"]}"},
        {"the bigger bag", "{\"Size\":[\"1kg\"]}"},
        {"250 grams, not teal", "{\"Size\":[\"250g\"],\"Colour\":[\"Sky blue\"]}"},
        {"the no. 250", "{\"Size\":[\"250g\"]}"},
        {"what colours are there", "{}"},
    };

    for (int i = 0; i < 4; i++) {
        g_autofree char *text =
            g_strdup_printf("{\"price\": %d, \"options\": [{\"name\": \"Size\", \"value\": \"%s\"},"
                            " {\"name\": \"Colour\", \"value\": \"%s\"}]}",
                            i < 2 ? 5 : 15, i < 2 ? "250g" : "1kg", i % 2 ? "Teal" : "Sky blue");

        json_object_array_add(variants, json_parse(text, -1, NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Query) query = plain_query(cases[i][0]);
        g_autoptr(json_object) choice = variants_choose(query, "Pigment", variants, NULL);

        g_assert_cmpstr(json_dump(choice), ==, cases[i][1]);
        g_assert_cmpuint(query_count_open(query), <=, 1);
    }
}

static void test_a_row_is_found_by_its_range(void)
{
    g_assert_true(figures_meet("my head is 60cm", "Size: L; Head: 59-62cm"));
    g_assert_true(figures_meet("she is 14 lbs", "Weight: 12 to 17 lb"));
    g_assert_true(figures_meet("a women's 9.5", "US: 9.5; EU: 41"));
    g_assert_false(figures_meet("my head is 60cm", "Size: M; Head: 55–58cm; Weight: 300g"));
    g_assert_false(figures_meet("which size", "Size: 8"));
}

static void test_products_are_named(void)
{
    g_autoptr(Index) texts = index_of("[{\"question\": \"Is oak oiled?\", \"answer\": \"Oak is "
                                      "oiled. Oak darkens. Oak lasts.\"}]",
                                      shelve_text);
    g_autoptr(Index) products =
        index_of("[{\"title\": \"Tolland Oak Table\"}, {\"title\": \"Marlow Oak Chair\"},"
                 " {\"title\": \"Pine Table\", \"labels\": \"dining\"}, {\"title\": \"Post Box\"}]",
                 shelve_product);
    static const char *const cases[][2] = {
        {"how wide is the tolland", "0"}, {"do you sell tables", "02"},
        {"the pine table", "2"},          {"marlow or tolland?", "01"},
        {"how do I look after oak", ""},  {"tollnad", "0"},
        {"how much is the post", ""},     {"how wide is the post box", "3"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Query) query =
            query_new(cases[i][0], (const Index *[]){texts, products, NULL}, NULL);
        g_autoptr(Naming) naming = naming_read(query, products, texts, false);
        g_autoptr(GString) named = g_string_new(NULL);

        for (guint n = 0; naming->strength >= 0.7F && n < naming->products->len; n++)
            g_string_append_printf(named, "%u", g_array_index(naming->products, guint32, n));
        g_assert_cmpstr(named->str, ==, cases[i][1]);
    }
}

static void test_a_price_question_names_by_a_common_word(void)
{
    g_autoptr(Index) texts =
        index_of("[{\"question\": \"Which need a hub?\", \"answer\": \"Sensors "
                 "need a hub. Locks need a hub. Bulbs need no hub. One hub "
                 "serves a house. The hub needs power. Reset the hub.\"}]",
                 shelve_text);
    g_autoptr(Index) products = index_of("[{\"title\": \"Nestwick Hub\"}]", shelve_product);

    for (int asks_offer = 0; asks_offer <= 1; asks_offer++) {
        g_autoptr(Query) query =
            query_new("how much is a hub", (const Index *[]){texts, products, NULL}, NULL);
        g_autoptr(Naming) naming = naming_read(query, products, texts, asks_offer);

        g_assert_cmpuint(naming->products->len, ==, asks_offer);
    }
}

static void test_a_product_is_mentioned_by_name_by_label_or_as_reduced(void)
{
    g_autoptr(Index) texts =
        index_of("[{\"question\": \"Codes?\", \"answer\": \"Codes suit the Tolland. Not candles. "
                 "Nothing reduced. Ask us.\"}]",
                 shelve_text);
    g_autoptr(Index) products =
        index_of("[{\"title\": \"Tolland Jar\", \"labels\": \"candles\", \"is_on_sale\": true}]",
                 shelve_product);
    g_autoptr(Query) query = query_new("the tolland jar", (const Index *[]){products, NULL}, NULL);
    g_autoptr(Naming) naming = naming_read(query, products, texts, false);
    g_autofree float *mentions = naming_mentions(naming, naming->products, products, texts);

    g_assert_cmpuint(texts->head->unit_count, ==, 5);
    for (guint32 unit = 0; unit < 5; unit++)
        g_assert_cmpint(mentions[unit] > 0.5F, ==, unit >= 1 && unit <= 3);
}

static void test_a_place_gets_the_shops_name_for_its_region(void)
{
    g_autoptr(Index) texts =
        index_of("[{\"question\": \"Postage?\", \"answer\": \"Ask us in Leeds. UK: 3. Northern "
                 "Ireland: 5. EU: 12. Europe: 15. Australia: 24.\"}]",
                 shelve_text);
    g_autoptr(Index) products = index_of("[{\"title\": \"Cork Mat\"}]", shelve_product);
    static const char *const cases[][2] = {
        {"postage to Belfast?", "postage to Northern Ireland?"},
        {"delivery in glasgow", "delivery in UK"},
        {"and paris", "and EU"},
        {"oslo?", "Europe?"},
        {"post to the gold coast", "post to the Australia"},
        {"post to dublin", "post to EU"},
        {"I live in London, can you post to Spain?", "I live in London, can you post to EU?"},
        {"do you deliver in leeds", NULL},
        {"can you send it in cork", NULL},
        {"post to paris, texas", NULL},
        {"can I collect my order in london", NULL},
        {"post me a football jersey, if you can", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct placing placing = {texts, products, .follows_passage = true};
        g_autofree char *renamed = places_rename(cases[i][0], &placing);

        g_assert_cmpstr(renamed, ==, cases[i][1] ?: cases[i][0]);
        g_assert_cmpint(placing.is_unplaced, ==, strstr(cases[i][0], "texas") != NULL);
    }
}

static void test_questions_group_by_subject_not_by_phrasing(void)
{
    const char *const texts[] = {"Do you have gift wrapping?", "Do you have a loyalty scheme?",
                                 "can it be gift wrapped", "loyalty points", "what?"};
    const guint expected[] = {0, 1, 0, 1, 2};
    g_autofree guint *groups = grouping_by_likeness(texts, G_N_ELEMENTS(texts));

    g_assert_cmpmem(groups, sizeof expected, expected, sizeof expected);
}

static void test_unusable_embeddings_are_refused(void)
{
    static const char *const replies[] = {
        "<html>",
        "{\"data\": [{\"embedding\": [1]}]}",
        "{\"data\": [{\"embedding\": [1]}, {\"embedding\": [1, 2]}]}",
        "{\"data\": [{\"embedding\": [1]}, {\"embedding\": [0]}]}",
        "{\"data\": [{\"embedding\": [1]}, {\"embedding\": [1e999]}]}",
        "{\"data\": [{\"embedding\": [1]}, {\"index\": 0, \"embedding\": [1]}]}",
        "{\"data\": [{\"embedding\": [1]}, {\"index\": -1, \"embedding\": [1]}]}",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(replies); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(embeddings_parse(replies[i], strlen(replies[i]), 2, &error));
        g_assert_error(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/search/words", test_words_ignore_case_accents_and_apostrophes);
    g_test_add_func("/search/speller", test_one_slip_is_mended);
    g_test_add_func("/search/reference", test_the_models_agree_with_the_reference);
    g_test_add_func("/search/demo", test_each_demo_question_finds_its_own_entry_by_words);
    g_test_add_func("/search/empty", test_an_empty_index_finds_nothing);
    g_test_add_func("/search/cut-short", test_a_file_that_is_cut_short_is_no_index);
    g_test_add_func("/search/budget", test_a_budget_is_read);
    g_test_add_func("/search/variants", test_variants_are_chosen);
    g_test_add_func("/search/ranges", test_a_row_is_found_by_its_range);
    g_test_add_func("/search/naming", test_products_are_named);
    g_test_add_func("/search/naming-for-price", test_a_price_question_names_by_a_common_word);
    g_test_add_func("/search/mentions", test_a_product_is_mentioned_by_name_by_label_or_as_reduced);
    g_test_add_func("/search/places", test_a_place_gets_the_shops_name_for_its_region);
    g_test_add_func("/search/grouping", test_questions_group_by_subject_not_by_phrasing);
    g_test_add_func("/search/embeddings", test_unusable_embeddings_are_refused);
    return g_test_run();
}
