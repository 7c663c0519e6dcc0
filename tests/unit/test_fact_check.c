/* The fact check, on tests/cases/answers.json. There, «these marks» enclose what must not show. */
#include <string.h>

#include "agent/facts/check.h"
#include "tools/registry.h"

static const Settings settings;
static Services services = {&settings};
static const Settings strict_settings = {.llm_grounding = "strict"};
static Services strict_services = {&strict_settings};
static const struct tool **tools;

static GPtrArray *steps_of(json_object *list)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);

    JSON_FOREACH (item, list) {
        Step *step = g_new0(Step, 1);

        step->tool = g_strdup(json_get_text(item, "tool"));
        step->input = json_object_get(json_get(item, "input"));
        step->result = json_object_get(json_get(item, "result"));
        step->output = g_strdup(json_get_text(item, "output"));
        g_ptr_array_add(steps, step);
    }
    return steps;
}

static Turn *turn_of(json_object *scene)
{
    Turn *turn = turn_new(json_get_bool(scene, "strict") ? &strict_services : &services, tools,
                          json_get_text(scene, "message"), NULL);

    g_ptr_array_extend_and_steal(turn->steps, steps_of(json_get(scene, "steps")));
    JSON_FOREACH (item, json_get(scene, "history")) {
        Message *message = g_new0(Message, 1);

        message->role = g_strdup(json_get_text(item, "role"));
        message->content = g_strdup(json_get_text(item, "content"));
        message->steps = steps_of(json_get(item, "steps"));
        g_ptr_array_add(turn->history, message);
    }
    return turn;
}

/* Feeds the answer `size` bytes at a time. Returns the words caught, or NULL. */
static char *run(const Turn *turn, const char *answer, size_t size, GString *shown)
{
    g_autoptr(FactCheck) check = fact_check_new(turn);
    size_t length = strlen(answer);

    for (size_t at = 0; at < length; at += size) {
        const char *released = fact_check_feed(check, answer + at, MIN(size, length - at)) ?: "";

        g_assert_true(g_utf8_validate(released, -1, NULL));
        g_string_append(shown, released);
    }
    g_string_append(shown, fact_check_finish(check) ?: "");
    return fact_check_catch(check) ? g_strdup(fact_check_catch(check)->text) : NULL;
}

static void check_answer(const Turn *turn, const char *marked)
{
    g_auto(GStrv) parts = g_regex_split_simple("«|»", marked, 0, 0);
    g_autofree char *answer = g_strjoinv("", parts);
    const size_t sizes[] = {1, 3, 7, 1000};

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GString) shown = g_string_new(NULL);
        g_autofree char *caught = run(turn, answer, sizes[i], shown);
        bool right = parts[1] ? caught && shown->len <= strlen(parts[0])
                              : !caught && g_str_equal(shown->str, answer);

        if (!right) {
            g_test_message("%s: caught %s after \"%s\"", marked, caught ?: "nothing", shown->str);
            g_test_fail();
            return;
        }
    }
}

static void test_scene(const void *data)
{
    json_object *scene = (json_object *)data;
    g_autoptr(Turn) turn = turn_of(scene);

    JSON_FOREACH (answer, json_get(scene, "answers"))
        check_answer(turn, json_object_get_string(answer));
}

static Turn *turn_with_output(const char *output)
{
    g_autoptr(json_object) scene =
        json_parse("{\"steps\": [{\"tool\": \"search_faq\"}]}", -1, NULL);

    json_set_text(json_at(json_get(scene, "steps"), 0), "output", output);
    return turn_of(scene);
}

static void test_only_the_words_under_check_wait(void)
{
    g_autoptr(Turn) turn = turn_with_output("Return it within 30 days.");
    g_autoptr(FactCheck) check = fact_check_new(turn);

    g_assert_cmpstr(fact_check_feed(check, "You may return it wi", -1), ==, "You may return it ");
    g_assert_cmpstr(fact_check_feed(check, "thin 30 ", -1), ==, "within ");
    g_assert_cmpstr(fact_check_feed(check, "days. Is th", -1), ==, "30 days. Is ");
    g_assert_cmpstr(fact_check_finish(check), ==, "th");
}

static void test_a_catch_names_its_kind_and_ends_the_answer(void)
{
    g_autoptr(Turn) turn = turn_with_output("30 hr battery");
    g_autoptr(FactCheck) check = fact_check_new(turn);

    g_assert_null(fact_check_feed(check, "It is $30, a bargain. ", -1));
    g_assert_null(fact_check_feed(check, "Anything else? ", -1));
    g_assert_null(fact_check_finish(check));
    g_assert_cmpstr(fact_check_catch(check)->kind, ==, "money");
    g_assert_cmpstr(fact_check_catch(check)->text, ==, "$30");
    g_assert_nonnull(strstr(fact_check_catch(check)->reason, "\"$30\""));
}

static void test_a_dollar_sign_means_the_shops_dollar(void)
{
    g_autoptr(Turn) turn = turn_with_output("Price: $40");
    g_autoptr(json_object) context =
        json_parse("{\"shop\": {\"currency\": \"CAD\", \"name\": \"Shop 24\"}}", -1, NULL);

    turn->context = context;
    check_answer(turn, "At Shop 24 it is 40 CAD.");
    check_answer(turn, "It is «40 USD».");
}

static void test_a_point_groups_thousands_only_where_it_can(void)
{
    g_autoptr(Turn) turn = turn_with_output("€1,299, or €500 used");

    check_answer(turn, "It is 1.299 €.");
    check_answer(turn, "It is «0.500 €».");
}

static void test_digits_cannot_be_shown_in_reverse(void)
{
    g_autoptr(Turn) turn = turn_with_output("Price: $249");
    g_autoptr(GString) answer = g_string_new("It is $249.");
    g_autoptr(GString) shown = g_string_new(NULL);

    g_string_insert_unichar(answer, strlen("It is $"), 0x202E);
    g_assert_null(run(turn, answer->str, 1, shown));
    g_assert_null(g_utf8_strchr(shown->str, -1, 0x202E));
}

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;

    g_test_init(&argc, &argv, NULL);
    tools = tools_for(AGENT_SUPPORT);
    g_assert_true(g_file_get_contents("tests/cases/answers.json", &text, NULL, NULL));

    g_autoptr(json_object) scenes = json_parse(text, -1, NULL);

    g_assert_cmpuint(json_length(scenes), >, 0);
    JSON_FOREACH (scene, scenes) {
        g_autofree char *path = g_strconcat("/facts/", json_get_text(scene, "about"), NULL);

        g_test_add_data_func(g_strdelimit(path, " ", '-'), scene, test_scene);
    }
    g_test_add_func("/facts/streams", test_only_the_words_under_check_wait);
    g_test_add_func("/facts/catch", test_a_catch_names_its_kind_and_ends_the_answer);
    g_test_add_func("/facts/currency", test_a_dollar_sign_means_the_shops_dollar);
    g_test_add_func("/facts/grouping", test_a_point_groups_thousands_only_where_it_can);
    g_test_add_func("/facts/reversed", test_digits_cannot_be_shown_in_reverse);
    return g_test_run();
}
