/* Answers from the FAQ and the shop's pages, and from the catalogue where that bears on it. */
#include "tools/search/look_up.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    return look_up_run(call, tool_arg(call, "query"), error);
}

static const struct tool_param params[] = {
    {.name = "query",
     .about = "The customer's question, in the shop's language.",
     .required = true,
     .max_chars = 500},
    {0},
};

const struct tool tool_search_faq = {
    .name = "search_faq",
    .about =
        "Search the shop's FAQ and pages: returns, refunds, shipping, payment, warranty terms, "
        "care and other policies.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_LOOKS_UP | TOOL_FINDS_TEXTS,
    .params = params,
    .run = run,
    .describe = look_up_describe,
    .answer = look_up_answer,
};
