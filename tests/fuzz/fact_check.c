/* The first line is a tool's output and the rest an answer, whose verdict no cutting may change. */
#include <string.h>

#include "agent/facts/check.h"
#include "tools/registry.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static const Settings settings;
static Services services = {&settings};

static char *outcome(const Turn *turn, const char *answer, size_t length, size_t piece)
{
    g_autoptr(FactCheck) check = fact_check_new(turn);
    g_autoptr(GString) shown = g_string_new(NULL);

    for (size_t at = 0; at < length; at += piece)
        g_string_append(shown, fact_check_feed(check, answer + at, MIN(piece, length - at)) ?: "");
    g_string_append(shown, fact_check_finish(check) ?: "");
    g_assert_true(g_utf8_validate(shown->str, -1, NULL));
    return g_strdup(fact_check_catch(check) ? fact_check_catch(check)->reason : shown->str);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    const char *text = (const char *)data, *answer = size ? memchr(text, '\n', size) : NULL;

    if (!answer)
        return 0;

    g_autofree char *output = g_utf8_make_valid(text, answer - text);
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    g_autoptr(Turn) turn = turn_new(&services, tools, "Order 1001 goes to 12 Mill Road", NULL);
    Step *step = g_new0(Step, 1);
    size_t length = text + size - answer;

    *step = (Step){g_strdup("search_faq"), .output = g_steal_pointer(&output)};
    g_ptr_array_add(turn->steps, step);

    g_autofree char *whole = outcome(turn, answer, length, length);
    g_autofree char *bytewise = outcome(turn, answer, length, 1);

    g_assert_cmpstr(whole, ==, bytewise);
    return 0;
}
