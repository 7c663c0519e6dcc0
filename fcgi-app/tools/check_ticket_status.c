/* Tells a customer how their own tickets and requests stand. */
#include "agent/builtin/plan.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/tool.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "tools/orders/returns.h"
#include "tools/orders/wording.h"

#define NAME "check_ticket_status"

static json_object *recognise(const Turn *turn)
{
    const char *message = turn->message;
    g_autofree char *reference = ticket_reference(message);
    bool names_ticket = phrases_occur(message, "ticket");

    if (reference && !reading_find(turn, INTENT_PERSON))
        return json_texts("ticket_id", reference, NULL);
    if (!(names_ticket && phrases_occur(message, "own")) &&
        !json_get_bool(turn->context, "has_tickets") &&
        !json_get_bool(turn->context, "has_requests"))
        return NULL;

    /* News of an order is its status, which tells of its requests too. */
    g_autofree char *order = names_ticket ? NULL : order_number(message, ORDER_IN_MIND);

    return !order && reading_find(turn, INTENT_NEWS) ? json_object_new_object() : NULL;
}

/* "Is it done?" and "I'd rather keep them" have no subject but the request that has been filed. */
static bool is_about_request(const Turn *turn, const Clause *request)
{
    json_object *filed = dialogue_about(turn, "request");
    /* With no other subject, a problem can only be with the request. */
    bool may_be_it = request->intent == INTENT_WITHDRAW || request->intent == INTENT_PROBLEM;
    bool is_plain = request->is_sure && !may_be_it &&
                    (intent_is_action(request->intent) || intent_is_small_talk(request->intent));

    return filed && !is_plain && phrases_occur(request->text, "of a request") &&
           !phrases_occur(request->text, "asks openly") &&
           !returns_say_more(json_get(filed, "choices"), request->text, "of a request");
}

/* Takes a question about a matter that staff have, which a search could not answer. */
static bool plan(Plan *plan, const Clause *request)
{
    if (json_get_bool(plan->turn->context, "went_to_staff") && !intent_is_action(request->intent))
        plan_say(plan, "talk.passed_on");
    else if (is_about_request(plan->turn, request))
        plan_call(plan, NAME, json_object_new_object(), "thought.standing");
    else
        return false;
    return true;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.own_tickets($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "ticket_id")), error);
}

static const char *standing_of(json_object *ticket)
{
    const char *status = json_get_text(ticket, "status");

    if (!g_str_equal(status, "open"))
        return g_str_equal(status, "pending") ? "standing.pending" : "standing.ended";
    if (json_get_bool(ticket, "answered"))
        return "standing.answered";
    return json_get_bool(ticket, "is_late") ? "standing.late" : "standing.due";
}

static bool has_pending_request(json_object *result)
{
    JSON_FOREACH (request, json_get(result, "requests"))
        if (g_strcmp0(json_get_text(request, "status"), "pending") == 0)
            return true;
    return false;
}

/* A stranger's ticket gets the same words as one that does not exist. */
static void describe(json_object *result, GString *out)
{
    wording_add_requests(result, out);
    if (has_pending_request(result))
        replies_add(g_string_append(out, "\n\n"), "request.can_withdraw", NULL);
    JSON_FOREACH (ticket, json_get(result, "tickets"))
        replies_add(g_string_append(out, out->len ? "\n\n" : ""), standing_of(ticket), ticket);
    if (out->len == 0)
        replies_add(out, "standing.none", NULL);
}

static const struct tool_param params[] = {
    {.name = "ticket_id", .about = "The ticket's reference, if the customer gave one."},
    {0},
};

const struct tool tool_check_ticket_status = {
    .name = NAME,
    .about = "Say how the customer's own tickets and requests stand.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .recognise = recognise,
    .plan = plan,
    .by_router = true,
};
