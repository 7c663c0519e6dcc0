/* Says where an order is. What this customer may learn of it is agent.order_status's decision. */
#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wish.h"
#include "tools/orders/wording.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    return dialogue_look_up(call, tool_arg(call, "order_id"), error);
}

/* "Where is my order?" means the latest, unless the talk is of another. */
static bool means_latest(const Turn *turn)
{
    return text_matches(turn->message, MENTIONS_LATEST) ||
           (!dialogue_last_result(turn, 3) &&
            text_matches(
                turn->message,
                "\\b(?:where|status|track|when will)\\b.{0,12}\\bmy (?:order|parcel|package)\\b"));
}

static json_object *recognise(const Turn *turn)
{
    if (!json_get_bool(turn->context, "is_proven") || !means_latest(turn) ||
        wish_change(turn->message) || text_matches(turn->message, "\\d{3}|" MENTIONS_FAULT))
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
    .traits = TOOL_LOOKS_UP,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .recognise = recognise,
};
