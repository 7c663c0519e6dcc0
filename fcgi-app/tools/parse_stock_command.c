/* Reads a typed or spoken stock command into rows, or into a question. */
#include "agent/stock/agent.h"
#include "intake/stock/command.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    const char *text = stock_turn_text(call->turn);
    g_autoptr(json_object) terms = command_search_terms(text);
    g_autoptr(json_object) shortlist = stock_shortlist(call, terms, error);

    return shortlist ? command_parse(text, json_get(shortlist, "products")) : NULL;
}

static void describe(json_object *result, GString *out)
{
    g_string_append(out, json_get_text(result, "question") ?: "Understood: ");
    JSON_FOREACH (row, json_get(result, "rows"))
        g_string_append_printf(out, "%s%s %s × %s", row_index ? "; " : "", json_get_text(row, "op"),
                               json_get_text(row, "quantity"), json_get_text(row, "product"));
}

static const struct tool_param params[] = {
    {.name = "text", .about = "The command.", .max_chars = MAX_COMMAND_CHARS},
    {0},
};

const struct tool tool_parse_stock_command = {
    .name = "parse_stock_command",
    .about = "Find the products, actions and quantities in a stock command.",
    .agents = AGENT_STOCK,
    .params = params,
    .run = run,
    .describe = describe,
};
