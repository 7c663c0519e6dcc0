/* Asks for a person. The notice is worded in SQL, since the button and the timer give it too. */
#include "agent/tool.h"
#include "base/text.h"
#include "tools/tickets/address.h"

#define PROMISES_A_PERSON                                                                          \
    "\\b(?:be (?:right )?with you|will join|joining|connect(?:ing)? you|transferring|take over|"   \
    "hold on|please (?:hold|wait|stay)|shortly|in a moment|momentarily|in the queue)\\b"
#define ADMITS_ABSENCE "\\b(?:nobody|no[- ]one|offline|unavailable|not (?:online|available))\\b"

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.escalate($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "reason")), error);
}

static void describe(json_object *escalation, GString *out)
{
    g_string_append(out, json_get_text(escalation, "notice"));
}

static void answer(json_object *escalation, G_GNUC_UNUSED const Turn *turn, GString *out)
{
    text_append_literal(out, json_get_text(escalation, "notice"));
}

/* The notice corrects a model that has the customer wait for a person who will not come. */
static void amend(json_object *escalation, Turn *turn)
{
    if (!g_str_equal(json_get_text(escalation, "status"), "ticketed"))
        return;
    if (!text_matches(turn->answer->str, PROMISES_A_PERSON) ||
        text_matches(turn->answer->str, ADMITS_ABSENCE)) {
        /* The notice asks for an address only if there is none. */
        if (g_str_has_suffix(json_get_text(escalation, "notice"), "?"))
            address_ask_if_assumed(turn);
        return;
    }
    if (turn->steps->len == 1)
        turn_unsay(turn);
    else
        g_string_append(turn->answer, "\n\n");
    answer(escalation, turn, turn->answer);
}

static const struct tool_param params[] = {
    {.name = "reason", .about = "Why a person is needed.", .required = true, .max_chars = 500},
    {0},
};

const struct tool tool_escalate_to_human = {
    .name = "escalate_to_human",
    .about = "Hand the chat to a person, when the customer asks for one or is very upset.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_HANDS_OVER,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
    .amend = amend,
};
