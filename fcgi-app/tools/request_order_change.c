/* Drafts a cancellation, a new address, a return or an exchange for the customer to confirm. */
#include <string.h>

#include "agent/assent.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "text/order_number.h"
#include "text/postal.h"
#include "tools/orders/returns.h"
#include "tools/orders/talk.h"
#include "tools/orders/wording.h"

#define NAME "request_order_change"

static bool is_for(json_object *wish, const char *change)
{
    return g_strcmp0(json_get_text(wish, "change"), change) == 0;
}

/* If a model asked for the order's number, the wish is in the customer's previous message. */
static const char *words_of_wish(const Turn *turn)
{
    for (guint i = turn->history->len; !strchr(turn->message, ' ') && i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "user"))
            return message->content;
    }
    return turn->message;
}

/* The wish that is under way, if this call goes on with it. Otherwise a new one. */
static json_object *wish_for(const struct tool_call *call)
{
    const char *order = tool_arg(call, "order_id"), *change = tool_arg(call, "change");
    json_object *earlier = json_get(orders_question(call->turn), "wish"), *wish = NULL;

    if (is_for(earlier, change) && (dialogue_awaited(call->turn, "order_number") ||
                                    g_strcmp0(json_get_text(earlier, "order"), order) == 0))
        json_object_deep_copy(earlier, &wish, NULL);
    else
        wish = json_texts("change", change, "words", words_of_wish(call->turn), NULL);

    /* Its items are read again, in case the reply to the confirmation names others. */
    if (dialogue_awaited(call->turn, "confirmation") && json_get(wish, "lines")) {
        json_object *lines = returns_amend(wish, call->turn->message);

        if (lines)
            json_set(wish, "lines", lines);
    }
    if (phrases_occur(call->turn->message, "corrects") &&
        is_for(dialogue_about(call->turn, "request"), change))
        json_set_bool(wish, "corrects", true);
    /* To come back to a draft without an address is to ask for another. */
    if (tool_arg(call, "new_address") || dialogue_awaited(call->turn, "confirmation"))
        json_set_text(wish, "address", tool_arg(call, "new_address"));
    json_set_text(wish, "order", order);
    return wish;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    g_autoptr(json_object) wish = wish_for(call);

    return orders_request(call, wish, error);
}

static json_object *arguments(const char *order, const char *change, const char *address)
{
    return json_texts("order_id", order, "change", change, "new_address", address, NULL);
}

static json_object *going_on(json_object *wish, const char *address)
{
    return arguments(json_get_text(wish, "order"), json_get_text(wish, "change"), address);
}

/* Whether the message turns to something else, such as a person or a side question. */
static bool digresses(const Turn *turn)
{
    const Clause *first = reading_of(turn)->pdata[0];

    return first->is_question || reading_find(turn, INTENT_PERSON) ||
           reading_find(turn, INTENT_WITHDRAW);
}

static json_object *recognise_order(const Turn *turn, json_object *wish)
{
    g_autofree char *address = is_for(wish, "address") ? postal_find(turn->message, false) : NULL;
    g_autoptr(GString) rest = g_string_new(turn->message);

    if (address)
        g_string_replace(rest, address, "", 1);

    g_autofree char *order = orders_named(turn, rest->str, !digresses(turn));

    if (!order && phrases_occur(rest->str, "latest"))
        order = g_strdup(LATEST_ORDER);
    return order ? arguments(order, json_get_text(wish, "change"), address) : NULL;
}

/* A correction that cannot be fitted into the address makes the tool ask for the whole of it. */
static json_object *recognise_readdressing(const Turn *turn, json_object *wish, bool corrects,
                                           bool is_draft)
{
    const char *message = turn->message;
    g_autofree char *given = postal_find(message, false);
    bool renumbers = corrects && !phrases_have_subject(message, "renumbering");
    g_autofree char *address =
        given || renumbers ? postal_correct(json_get_text(wish, "address"), message) : NULL;

    if (address)
        return going_on(wish, address);

    bool is_part = phrases_occur(message, "address part")
                       ? corrects || is_draft
                       : corrects && (given || (is_draft && strpbrk(message, "0123456789")));

    return is_part && !digresses(turn) && assent_read(message, NULL) != ASSENT_CLEAR_YES
               ? going_on(wish, NULL)
               : NULL;
}

/* "Sorry, it's number 14", "no, the mug", to a draft or to a request that has just been filed. */
static json_object *recognise_correction(const Turn *turn, json_object *wish, bool is_draft)
{
    const char *message = turn->message;
    g_autofree char *number = order_number(message, ORDER_UNEXPECTED);
    bool corrects =
        phrases_occur(message, "corrects") || (is_draft && assent_read(message, NULL) == ASSENT_NO);

    if (number && !strstr(json_get_text(wish, "order"), number + strcspn(number, "0123456789")))
        return NULL;
    if (json_get(wish, "address"))
        return recognise_readdressing(turn, wish, corrects, is_draft);

    bool adds = is_draft && phrases_occur(message, "as well") && !digresses(turn);
    g_autoptr(json_object) lines = corrects || adds ? returns_amend(wish, message) : NULL;

    return lines && !json_object_equal(lines, json_get(wish, "lines")) ? going_on(wish, NULL)
                                                                       : NULL;
}

/* A reply to one of this tool's own questions. */
static json_object *recognise(const Turn *turn)
{
    json_object *wish = json_get(orders_question(turn), "wish");
    json_object *filed = dialogue_about(turn, "request");

    if (!wish)
        return filed && !dialogue_question(turn) ? recognise_correction(turn, filed, false) : NULL;
    if (dialogue_awaited(turn, "order_number"))
        return recognise_order(turn, wish);
    if (dialogue_awaited(turn, "confirmation"))
        return recognise_correction(turn, wish, true);
    if (dialogue_awaited(turn, "postal_address")) {
        g_autofree char *address = postal_find(turn->message, !digresses(turn));

        return address ? going_on(wish, address) : NULL;
    }
    if (!dialogue_asks(turn, "return_details"))
        return NULL;

    g_autoptr(json_object) lines = returns_pick(json_get(wish, "choices"), turn->message, false);
    const Clause *first = reading_of(turn)->pdata[0];
    bool gives_up = assent_read(turn->message, NULL) == ASSENT_NO &&
                    !phrases_have_subject(turn->message, "refusing");
    bool swaps = is_for(wish, "exchange") && first->intent == INTENT_RETURN;

    return !gives_up && (lines || swaps || !digresses(turn)) ? going_on(wish, NULL) : NULL;
}

static const char *change_in(const Clause *request)
{
    switch (request->intent) {
    case INTENT_CANCEL:
        return "cancel";
    case INTENT_ADDRESS:
        return "address";
    case INTENT_RETURN:
        return phrases_occur(request->text, "exchange") ? "exchange" : "return";
    default:
        return NULL;
    }
}

/* The order that the message plainly means, though it names none. */
static const char *order_meant(const Turn *turn, const Clause *request)
{
    bool is_proven = json_get_bool(turn->context, "is_proven");

    if (is_proven && phrases_occur(turn->message, "latest"))
        return LATEST_ORDER;
    if (orders_in_mind(turn))
        return orders_in_mind(turn);
    return is_proven && (!request->is_question || phrases_occur(request->text, "own"))
               ? LATEST_ORDER
               : NULL;
}

static bool plan(Plan *plan, const Clause *request)
{
    const Turn *turn = plan->turn;
    const char *change = change_in(request);
    g_autofree char *number = order_number(request->text, ORDER_IN_MIND);

    /* Nothing is filed without a yes, so an order's number is enough to go on. */
    if (!change || !(request->is_sure || number))
        return false;
    if (plan_find(plan, NAME))
        return true;

    g_autoptr(json_object) wish = json_texts("change", change, "words", turn->message, NULL);
    g_autofree char *address = is_for(wish, "address") ? postal_find(turn->message, false) : NULL;
    g_autoptr(GString) rest = g_string_new(turn->message);

    /* A house number or a postcode is not an order number. */
    if (address)
        g_string_replace(rest, address, "", 1);

    g_autofree char *named = orders_named(turn, rest->str, false);
    const char *order = named ?: order_meant(turn, request);
    bool is_return = request->intent == INTENT_RETURN;

    /* A fault is for the ticket, unless the return can really be requested. */
    if (is_return && reading_find(turn, INTENT_PROBLEM) &&
        !json_get_bool(turn->context, "is_proven")) {
        plan_search_aside(plan, request->text);
    } else if (order) {
        if (request->is_question && (is_return || !named))
            plan_search_aside(plan, request->text);
        plan_call(plan, NAME, arguments(order, change, address), "thought.change");
    } else if (request->is_question && !phrases_occur(turn->message, "own")) {
        plan_search(plan, turn->message, false);
    } else {
        /* The policy may be all that they need. */
        if (request->is_question || is_return)
            plan_search_aside(plan, turn->message);
        json_set_text(wish, "address", address);
        orders_plan_question(
            plan, request->is_question || is_return ? "order.ask_to_change" : "order.ask_number",
            g_steal_pointer(&wish));
    }
    return true;
}

static const char *const changes[] = {"cancel", "address", "return", "exchange", NULL};

static const struct tool_param params[] = {
    {.name = "order_id",
     .about = "The order number, or \"" LATEST_ORDER "\".",
     .required = true,
     .max_chars = 254},
    {.name = "change", .required = true, .one_of = changes},
    {.name = "new_address", .about = "Only as the customer typed it.", .max_chars = 300},
    {0},
};

const struct tool tool_request_order_change = {
    .name = NAME,
    .about = "Ask staff to cancel an order, change its address or accept a return or an exchange.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_HEARS_REPLIES,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .answer = wording_answer,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
    .plan = plan,
};
