/* Turns a draft into a proposal on the customer's own yes. No model can give that for them. */
#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

/* A yes with anything else in it, such as "yes, but the other order", confirms nothing. */
#define YES                                                                                        \
    "^\\W*(?:(?:please|i)\\W+)?(?:yes|yeah|yep|y|ok(?:ay)?|sure|confirm(?:ed)?|go ahead|do(?: "    \
    "it)?)"                                                                                        \
    "(?:\\W+(?:yes|please|thanks|thank you|(?:i )?confirm|go "                                     \
    "ahead|do|(?:do|cancel|return|change) it))*\\W*$"
#define NO "^\\W*(?:no|nope|n|don'?t|do not|never ?mind|stop)\\b[\\pL\\W]{0,20}$"

static json_object *recognise(const Turn *turn)
{
    if (!dialogue_awaits(dialogue_last_result(turn, 1), "confirmation"))
        return NULL;
    if (text_matches(turn->message, YES))
        return json_texts("answer", "yes", NULL);
    return text_matches(turn->message, NO) ? json_texts("answer", "no", NULL) : NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.confirm_change($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "answer")), error);
}

static const struct tool_param params[] = {{.name = "answer", .required = true}, {0}};

const struct tool tool_confirm_order_change = {
    .name = "confirm_order_change",
    .about = "Record the customer's yes or no to a change.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
    .by_router = true,
};
