/* The built-in planner's decisions, with the real tools' plans and no database. */
#include "agent/dialogue.h"
#include "agent/planner.h"
#include "text/replies.h"
#include "tools/registry.h"

static Services services;
static const struct tool **tools;

static Turn *turn_saying(const char *message)
{
    Turn *turn = turn_new(&services, tools, message, NULL);

    dialogue_resume(turn, NULL);
    return turn;
}

/* Takes over `input`. */
static void add_step(Turn *turn, const char *tool, json_object *input, const char *result)
{
    Step *step = g_new(Step, 1);

    *step = (Step){g_strdup(tool), NULL, input, json_parse(result, -1, NULL), g_strdup("Refused.")};
    g_ptr_array_add(turn->steps, step);
}

/* The calls up to the answer, as "tool(first argument)". Each tool is made to refuse. */
static char *play(Turn *turn)
{
    GString *calls = g_string_new(NULL);

    for (;;) {
        Decision decision = {0};

        services.builtin->decide(services.builtin, turn, &decision);
        g_free(decision.thought);
        if (!decision.tool)
            return g_string_free(calls, false);
        g_string_append_printf(calls, "%s(%s)", decision.tool->name,
                               json_get_text(decision.input, decision.tool->params->name));
        add_step(turn, decision.tool->name, decision.input, "{\"error\": \"Refused.\"}");
    }
}

static void test_requests_go_to_their_tools(void)
{
    static const char *const rows[][2] = {
        {"where is order 1042?", "check_order_status(1042)"},
        {"my lamp arrived broken", "create_ticket(my lamp arrived broken)"},
        {"1042 only the lamp came, and it is broken",
         "check_order_status(1042)create_ticket(1042 only the lamp came, and it is broken)"},
        {"could I speak to a person", "escalate_to_human(could I speak to a person)"},
        {"Wo ist meine Bestellung 7309?", "check_order_status(7309)"},
        {"thanks", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Turn) turn = turn_saying(rows[i][0]);
        g_autofree char *calls = play(turn);

        g_assert_cmpstr(calls, ==, rows[i][1]);
        g_assert_cmpuint(turn->answer->len, >, 0);
    }
}

static void test_a_missing_order_number_is_asked_for_and_then_used(void)
{
    g_autoptr(Turn) first = turn_saying("where is my order?");
    g_autofree char *none = play(first);

    g_assert_cmpstr(none, ==, "");
    g_assert_nonnull(dialogue_asks(first, "order_number"));

    g_autoptr(Turn) second = turn_new(&services, tools, "it's 42", NULL);

    dialogue_resume(second, first->state);

    g_autofree char *calls = play(second);

    g_assert_cmpstr(calls, ==, "check_order_status(42)");
}

static void test_no_ticket_is_opened_beside_a_models_hand_over(void)
{
    g_autoptr(Turn) turn = turn_saying("my lamp arrived broken");

    add_step(turn, "escalate_to_human", json_texts("reason", "Upset", NULL),
             "{\"status\": \"waiting\", \"notice\": \"Someone is coming\"}");

    g_autofree char *calls = play(turn);

    g_assert_cmpstr(calls, ==, "");
    g_assert_cmpstr(turn->answer->str, ==, "Someone is coming");
}

static void test_a_description_survives_a_model_that_fails_after_the_next_step(void)
{
    g_autoptr(Turn) turn = turn_saying("where is order 1042?");

    add_step(turn, "search_faq", json_texts("query", "lamp", NULL),
             "{\"confident\": false, \"sureness\": \"none\"}");
    add_step(turn, "get_product_info", json_texts("query", "is the lamp dimmable", NULL),
             "{\"confident\": true, \"sureness\": \"likely\", \"manner\": \"not_described\"}");

    g_autofree char *calls = play(turn);
    g_autofree char *kept = replies_text("product.not_described", NULL);
    g_autofree char *dropped = replies_text("search.nothing", NULL);

    g_assert_cmpstr(calls, ==, "check_order_status(1042)");
    g_assert_nonnull(strstr(turn->answer->str, kept));
    g_assert_null(strstr(turn->answer->str, dropped));
}

static void test_no_call_is_made_past_the_limit(void)
{
    g_autoptr(Turn) turn = turn_saying("my lamp arrived broken");

    for (int i = 0; i < MAX_TOOL_CALLS; i++)
        add_step(turn, "search_faq", json_texts("query", "lamp", NULL), "{\"error\": \"Busy.\"}");

    g_autofree char *calls = play(turn);

    g_assert_cmpstr(calls, ==, "");
    g_assert_cmpuint(turn->answer->len, >, 0);
}

static void test_only_look_ups_run_before_a_model(void)
{
    g_autoptr(Turn) problem = turn_saying("my lamp arrived broken");
    g_autoptr(Turn) order = turn_saying("where is order 1042?");
    Decision decision = {0};

    g_assert_false(services.builtin->look_up(services.builtin, problem, &decision));
    g_assert_true(services.builtin->look_up(services.builtin, order, &decision));
    g_assert_cmpstr(decision.tool->name, ==, "check_order_status");
    g_free(decision.thought);
    json_object_put(decision.input);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    services.settings = &(Settings){0};
    services.builtin = builtin_planner_new(&services, NULL);
    tools = tools_for(AGENT_SUPPORT);
    g_test_add_func("/planner/tools", test_requests_go_to_their_tools);
    g_test_add_func("/planner/asks", test_a_missing_order_number_is_asked_for_and_then_used);
    g_test_add_func("/planner/takes-over", test_no_ticket_is_opened_beside_a_models_hand_over);
    g_test_add_func("/planner/keeps",
                    test_a_description_survives_a_model_that_fails_after_the_next_step);
    g_test_add_func("/planner/limit", test_no_call_is_made_past_the_limit);
    g_test_add_func("/planner/look-ups", test_only_look_ups_run_before_a_model);
    return g_test_run();
}
