/* Asks for a person. The notice is worded in SQL, since the button and the timer give it too. */
#include "agent/builtin/plan.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/progress.h"
#include "base/text.h"
#include "tools/tickets/address.h"

#define NAME "escalate_to_human"

static json_object *run(const struct tool_call *call, GError **error)
{
    bool says_more = phrases_have_subject(call->turn->message, "hand-over");
    json_object *escalation =
        db_call(call->db, "select agent.escalate($1, $2, $3)",
                DB_ARGS(call->turn_id, tool_arg(call, "reason"), DB_FLAG(says_more)), error);

    if (g_strcmp0(json_get_text(escalation, "status"), "ticketed") == 0)
        address_await(call->turn, json_get_text(escalation, "ticket_id"),
                      json_get_bool(escalation, "has_email"));
    return escalation;
}

static bool plan(Plan *plan, const Clause *request)
{
    if (request->intent != INTENT_PERSON || request->declines_person)
        return false;
    if (!request->is_sure) {
        plan_search_aside(plan, request->text);
        plan_offer_ticket(plan, "ticket.offer_person");
    } else if (!plan_find(plan, NAME)) {
        plan_call(plan, NAME, json_texts("reason", plan->turn->message, NULL), "thought.person");
    }
    return true;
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
    if (!phrases_occur(turn->answer->str, "promises a person") ||
        phrases_occur(turn->answer->str, "admits absence")) {
        if (!json_get_bool(escalation, "has_email"))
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
    .name = NAME,
    .about = "Hand the chat to a person, when the customer asks for one or is very upset.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_HANDS_OVER,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
    .amend = amend,
    .plan = plan,
};
