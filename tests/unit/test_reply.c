/* The reply parser gives the right result, and shows nothing else, however a reply is cut. */
#include <string.h>

#include "agent/model/reply.h"
#include "tools/registry.h"

struct screen {
    GString *text;
    int withdrawals;
};

static void say(const char *text, size_t length, void *screen)
{
    g_string_append_len(((struct screen *)screen)->text, text, length);
}

static void unsay(void *data)
{
    struct screen *screen = data;

    g_string_truncate(screen->text, 0);
    screen->withdrawals++;
}

static json_object *outcome_of(const struct reply *reply, const char *shown)
{
    json_object *outcome = json_object_new_object();

    if (reply->is_answer || *shown)
        json_set_text(outcome, "answer", shown);
    if (reply->call.tool) {
        json_set_text(outcome, "tool", reply->call.tool->name);
        json_set(outcome, "input", json_object_get(reply->call.input));
    } else if (!reply->is_answer) {
        json_set_bool(outcome, "retry", reply->call.problem != NULL);
    }
    return outcome;
}

/* Feeds `first` bytes, and then the rest `step` at a time. */
static void check_cut(json_object *test, struct reply_options options, size_t first, size_t step)
{
    const char *output = json_get_text(test, "output");
    size_t length = strlen(output);
    g_autoptr(GString) shown = g_string_new(NULL);
    struct screen screen = {shown};

    options.data = &screen;
    g_autoptr(ReplyParser) parser = reply_parser_new(&options);
    reply_parser_feed(parser, output, first);
    for (size_t at = first; at < length; at += step)
        reply_parser_feed(parser, output + at, MIN(step, length - at));

    g_autoptr(json_object) outcome = outcome_of(reply_parser_finish(parser, false), shown->str);
    if (!json_object_equal(outcome, json_get(test, "expect")) ||
        (screen.withdrawals && !options.trusts_plain_text))
        g_test_fail_printf("%s cut at %zu gave %s after %d withdrawals", json_dump(test), first,
                           json_dump(outcome), screen.withdrawals);
}

static void test_every_cut(const void *line)
{
    g_autoptr(json_object) test = json_parse(line, -1, NULL);
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    size_t length = strlen(json_get_text(test, "output"));

    for (int is_native = 0; is_native <= 1; is_native++) {
        struct reply_options options = {tools, is_native, .say = say, .unsay = unsay};
        check_cut(test, options, 0, 1);
        for (size_t cut = 0; cut <= length && !g_test_failed(); cut++)
            check_cut(test, options, cut, length);
    }
}

/* What is on the screen while the reply is still coming. */
static void assert_shown_early(struct reply_options options, const char *text, const char *expected)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    g_autoptr(GString) shown = g_string_new(NULL);

    options.tools = tools;
    options.say = say;
    options.data = &(struct screen){shown};
    g_autoptr(ReplyParser) parser = reply_parser_new(&options);
    for (; *text; text++)
        reply_parser_feed(parser, text, 1);
    g_assert_cmpstr(shown->str, ==, expected);
}

static void test_answers_stream(void)
{
    struct reply_options text = {0}, native = {.trusts_plain_text = true};
    struct reply_options thinker = {.trusts_plain_text = true, .starts_in_reasoning = true};

    assert_shown_early(text, "Thought: Greet.\nFinal Answer: Hello th", "Hello th");
    assert_shown_early(text, "Final Answer: Hello.\nThou", "Hello.");
    assert_shown_early(text, "Hello th", "");
    assert_shown_early(native, "<think>Greet.</think>Hello th", "Hello th");
    assert_shown_early(native, "```json\n{\"name\": \"sea", "");
    assert_shown_early(thinker, "Greet them.", "");
    assert_shown_early(thinker, "Greet them.</think>Hello th", "Hello th");
}

static bool is_usable_when_cut(const char *text)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autoptr(ReplyParser) parser = reply_parser_new(&(struct reply_options){
        tools, .say = say, .unsay = unsay, .data = &(struct screen){shown}});

    reply_parser_feed(parser, text, strlen(text));
    return reply_parser_finish(parser, true)->call.tool || shown->len;
}

static void test_the_limit_on_tokens_spoils_only_what_is_unfinished(void)
{
    g_assert_false(is_usable_when_cut("Final Answer: You may ret"));
    g_assert_false(is_usable_when_cut("Action: check_order_status\nAction Input: ORD-48"));
    g_assert_true(is_usable_when_cut("Final Answer: Hello.\nUser: And th"));
    g_assert_true(is_usable_when_cut("Action: search_faq\nAction Input: {\"query\": \"a\"}\nSo"));
}

static void test_a_routers_tool_cannot_be_called(void)
{
    const struct tool confirm = {"confirm", .params = &(struct tool_param){0}, .by_router = true};
    g_auto(Call) call = call_read((const struct tool *[]){&confirm, NULL}, "confirm", "{}");

    g_assert_null(call.tool);
    g_assert_null(strstr(call.problem, "confirm"));
}

static void add_cases(const char *name)
{
    g_autofree char *path = g_strdup_printf("tests/cases/%s.jsonl", name);
    g_autofree char *content = NULL;

    g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(content), "\n", 0);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *test = g_strdup_printf("/reply/%s/%d", name, i + 1);
        g_test_add_data_func_full(test, g_strdup(lines[i]), test_every_cut, g_free);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_cases("model-outputs");
    add_cases("model-output-variants");
    g_test_add_func("/reply/answers-stream", test_answers_stream);
    g_test_add_func("/reply/limit-on-tokens",
                    test_the_limit_on_tokens_spoils_only_what_is_unfinished);
    g_test_add_func("/reply/routers-tool", test_a_routers_tool_cannot_be_called);
    return g_test_run();
}
