/* Answers from the catalogue, and from the FAQ and the pages where they bear on it. */
#include "tools/search/look_up.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    return look_up_run(call, tool_arg(call, "product_name"), error);
}

static const struct tool_param params[] = {
    {.name = "product_name",
     .about = "A product's name, kind or SKU, with the variant, budget or fact that is asked for.",
     .required = true,
     .max_chars = 500},
    {0},
};

const struct tool tool_get_product_info = {
    .name = "get_product_info",
    .about = "Look up products: price, stock, variants, description and warranty.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_LOOKS_UP | TOOL_FINDS_PRODUCTS,
    .params = params,
    .run = run,
    .describe = look_up_describe,
    .answer = look_up_answer,
};
