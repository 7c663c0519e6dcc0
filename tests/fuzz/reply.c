/* A reply gives the same answer or call whole as it does a byte at a time, in valid UTF-8. */
#include <stdint.h>
#include <string.h>

#include "agent/model/reply.h"
#include "tools/registry.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void say(const char *text, size_t length, void *shown)
{
    g_string_append_len(shown, text, length);
}

static void unsay(void *shown)
{
    g_string_truncate(shown, 0);
}

static char *outcome(const char *text, size_t step, bool is_native)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    GString *shown = g_string_new(NULL);
    g_autoptr(ReplyParser) parser = reply_parser_new(
        &(struct reply_options){tools, is_native, .say = say, .unsay = unsay, .data = shown});

    for (size_t at = 0, length = strlen(text); at < length; at += step)
        reply_parser_feed(parser, text + at, MIN(step, length - at));

    const struct reply *reply = reply_parser_finish(parser, false);
    g_assert_true(reply->is_answer == (shown->len > 0));
    g_assert_true(reply->is_answer || reply->call.tool || reply->call.problem);
    if (reply->call.tool)
        g_string_printf(shown, "%s %s", reply->call.tool->name, json_dump(reply->call.input));
    g_assert_true(g_utf8_validate(shown->str, shown->len, NULL));
    return g_string_free(shown, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)bytes, size);
    g_autofree char *whole = outcome(text, strlen(text), false);
    g_autofree char *in_bytes = outcome(text, 1, size % 2);

    g_assert_cmpstr(whole, ==, in_bytes);
    return 0;
}
