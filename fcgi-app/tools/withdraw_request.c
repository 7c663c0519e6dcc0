/* Takes back a request that staff have not decided yet. Only the customer's own words can. */
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "tools/orders/talk.h"
#include "tools/orders/wording.h"

/* "Cancel my return" is about the return. */
static const char *change_named(const char *message)
{
    if (phrases_occur(message, "return") || phrases_occur(message, "exchange"))
        return "return";
    if (phrases_occur(message, "address"))
        return "address";
    return phrases_occur(message, "cancellation") ? "cancel" : NULL;
}

static json_object *recognise(const Turn *turn)
{
    if (!json_get_bool(turn->context, "has_requests") || dialogue_asks(turn, "confirmation"))
        return NULL;

    const char *change = change_named(turn->message);
    g_autofree char *order = order_number(turn->message, ORDER_IN_MIND);
    bool chooses = dialogue_asks(turn, "request_to_withdraw") && (order || change);
    /* A bare "never mind" is about the request only straight after it was filed. */
    bool is_about_it =
        dialogue_age(turn, "request") == 1 || phrases_have_subject(turn->message, "refusing");

    if (!chooses && !(is_about_it && reading_find(turn, INTENT_WITHDRAW)))
        return NULL;
    return json_texts("order_id", order, "change", change, NULL);
}

static json_object *run(const struct tool_call *call, GError **error)
{
    json_object *result = db_call(
        call->db, "select agent.withdraw_request($1, $2, $3)",
        DB_ARGS(call->turn_id, tool_arg(call, "order_id"), tool_arg(call, "change")), error);

    dialogue_settle(call->turn, "request_to_withdraw");
    if (json_get(result, "withdrawn"))
        dialogue_set_about(call->turn, "request", NULL);
    else if (json_get_bool(result, "is_unclear"))
        dialogue_await(call->turn, "request_to_withdraw", NULL);
    else
        dialogue_offer_ticket(call->turn, call->turn->message);
    return result;
}

static void describe(json_object *result, GString *out)
{
    if (json_get(result, "withdrawn")) {
        replies_add(out, "request.withdrawn_now", NULL);
        wording_add_change(json_get(result, "withdrawn"), out);
        g_string_append_c(out, '.');
        return;
    }
    wording_add_requests(result, out);
    replies_add(g_string_append(out, "\n\n"),
                json_get_bool(result, "is_unclear") ? "request.ask_which_to_withdraw"
                                                    : "request.too_late",
                NULL);
}

static bool has_last_word(G_GNUC_UNUSED json_object *result)
{
    return true;
}

static const struct tool_param params[] = {{.name = "order_id"}, {.name = "change"}, {0}};

const struct tool tool_withdraw_request = {
    .name = "withdraw_request",
    .about = "Withdraw the customer's request to change an order.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .has_last_word = has_last_word,
    .recognise = recognise,
    .by_router = true,
};
