/* Ranking, spelling, grouping and embeddings, with no database. */
#include "agent/builtin/intents.h"
#include "clients/embeddings.h"
#include "search/faq_index.h"
#include "search/grouping.h"
#include "search/speller.h"
#include "search/words.h"

static void test_words_ignore_case_accents_and_apostrophes(void)
{
    g_auto(GStrv) words = words_split("DON’T e-mail Zoë's ＰＣ!");
    g_autofree char *joined = g_strjoinv(" ", words);

    g_assert_cmpstr(joined, ==, "dont e mail zoes pc");
}

static void test_one_slip_is_mended(void)
{
    static const char *const cases[][2] = {
        {"pasword", "password"},  {"passwrod", "password"},  {"passsword", "password"},
        {"passwird", "password"}, {"giftcard", "gift card"}, {"cart", "cart"},
        {"lassword", "lassword"},
    };
    Speller *speller = speller_new();

    speller_learn(speller, "password");
    speller_learn(speller, "gift");
    speller_learn(speller, "card");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, g_free, TRUE);

        speller_mend(speller, cases[i][0], words);

        g_autofree char *mended = g_strjoinv(" ", (char **)words->pdata);

        g_assert_cmpstr(mended, ==, cases[i][1]);
    }
    speller_free(speller);
}

static void test_each_demo_question_finds_its_own_entry(void)
{
    g_autofree char *text = NULL;

    g_assert_true(g_file_get_contents("data/faq.json", &text, NULL, NULL));

    g_autoptr(json_object) faq = json_parse(text, -1, NULL);
    g_autoptr(FaqIndex) index = faq_index_new(json_get(faq, "entries"));

    g_assert_cmpuint(json_length(json_get(faq, "entries")), >=, 30);
    JSON_FOREACH (entry, json_get(faq, "entries")) {
        g_autoptr(json_object) found =
            faq_index_search(index, json_get_text(entry, "question"), NULL, 1);

        g_assert_true(json_get_bool(found, "confident"));
        g_assert_cmpstr(json_get_text(json_at(json_get(found, "results"), 0), "id"), ==,
                        json_get_text(entry, "id"));
    }
}

static void test_an_empty_faq_answers_nothing(void)
{
    g_autoptr(FaqIndex) index = faq_index_new(NULL);
    g_autoptr(json_object) found = faq_index_search(index, "returns", NULL, 5);

    g_assert_cmpstr(json_dump(found), ==, "{\"results\":[],\"confident\":false}");
}

static void test_questions_group_by_subject_not_by_phrasing(void)
{
    const char *const texts[] = {"Do you have gift wrapping?", "Do you have a loyalty scheme?",
                                 "can it be gift wrapped", "loyalty points", "what?"};
    const guint expected[] = {0, 1, 0, 1, 2};
    g_autofree guint *groups = grouping_by_likeness(texts, G_N_ELEMENTS(texts));

    g_assert_cmpmem(groups, sizeof expected, expected, sizeof expected);
}

static void test_a_line_uses_each_of_its_choices(void)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_null_terminated(0, g_free, TRUE);

    intents_expand("(my|the) (box|bag|tin)", phrases);

    g_autofree char *all = g_strjoinv(", ", (char **)phrases->pdata);

    g_assert_cmpstr(all, ==, "my box, the bag, my tin");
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
    g_test_add_func("/search/demo", test_each_demo_question_finds_its_own_entry);
    g_test_add_func("/search/empty", test_an_empty_faq_answers_nothing);
    g_test_add_func("/search/grouping", test_questions_group_by_subject_not_by_phrasing);
    g_test_add_func("/search/phrases", test_a_line_uses_each_of_its_choices);
    g_test_add_func("/search/embeddings", test_unusable_embeddings_are_refused);
    return g_test_run();
}
