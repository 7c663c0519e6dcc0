/* Says where an order is. What this customer may learn of it is agent.order_status's decision. */
#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    return dialogue_look_up(call, tool_arg(call, "order_id"), error);
}

static json_object *recognise(const Turn *turn)
{
    if (!json_get_bool(turn->context, "is_proven") ||
        !text_matches(turn->message, MENTIONS_LATEST) ||
        text_matches(turn->message, MENTIONS_CHANGE "|\\d{3}|broken|damaged|wrong|missing"))
        return NULL;
    return json_texts("order_id", LATEST_ORDER, NULL);
}

static const struct tool_param params[] = {
    {.name = "order_id",
     .about = "The order number as the customer gave it, or \"" LATEST_ORDER "\".",
     .required = true,
     .max_chars = 64},
    {0},
};

const struct tool tool_check_order_status = {
    .name = "check_order_status",
    .about = "Look up an order's status, tracking and delivery date by its number.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .recognise = recognise,
};
