#include "tools/orders/talk.h"

#include "agent/dialogue.h"
#include "text/email.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "tools/orders/returns.h"
#include "tools/orders/wording.h"

/* In answers. */
#define ORDER_LIFE 4

static const char *const questions[] = {
    "order_number", "order_email", "code", "postal_address", "return_details", "confirmation",
};

json_object *orders_question(const Turn *turn)
{
    json_object *question = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(questions) && !question; i++)
        question = dialogue_awaited(turn, questions[i]);
    return question;
}

const char *orders_in_mind(const Turn *turn)
{
    if (dialogue_age(turn, "order") > ORDER_LIFE)
        return NULL;
    return json_object_get_string(dialogue_about(turn, "order"));
}

char *orders_named(const Turn *turn, const char *text, bool is_awaited)
{
    char *number = order_number(text, is_awaited ? ORDER_AWAITED : ORDER_IN_MIND);

    return number ?: turn_can_mail(turn) ? email_find(text) : NULL;
}

void orders_plan_question(Plan *plan, const char *reply, json_object *wish)
{
    g_autofree char *again = replies_text("order.ask_number", NULL);
    json_object *details = json_texts("again", again, "words", plan->turn->message, NULL);

    json_set(details, "wish", wish);
    plan_ask(plan, reply, "order_number", details);
}

/* What the customer wants, for a ticket in place of the request. */
static char *issue_of(json_object *wish)
{
    g_autofree char *key = g_strconcat("issue.", json_get_text(wish, "change"), NULL);
    const char *words = json_get_text(wish, "words"), *address = json_get_text(wish, "address");
    GString *issue = g_string_new(NULL);

    replies_add(issue, key, wish);
    g_string_append_printf(issue, "\n\n%s", words);
    if (address && !strstr(words, address))
        g_string_append_printf(issue, "\n\n%s", address);
    return g_string_free(issue, FALSE);
}

static void await_reply(Turn *turn, json_object *result, json_object *wish)
{
    g_autofree char *again = wording_question(result);
    json_object *details =
        json_texts("again", again, "asked", json_get_text(result, "asked"), NULL);

    json_set(details, "wish", json_object_get(wish));
    if (json_get(result, "draft")) {
        g_autofree char *reminder = replies_text("request.reminder", NULL);

        json_set_text(details, "reminder", reminder);
        json_set_int(details, "draft", json_get_int(result, "draft"));
    }
    dialogue_await(turn, json_get_text(result, "awaits"), details);
}

static void offer_ticket(Turn *turn, json_object *result, json_object *wish)
{
    g_autofree char *issue = wish ? issue_of(wish) : g_strdup(turn->message);
    bool lacks_address = json_get_bool(result, "lacks_address");
    g_autofree char *again =
        replies_text(lacks_address ? "proof.ask_address" : "ticket.offer", NULL);

    dialogue_offer_ticket(turn, issue);
    json_set_bool(dialogue_question(turn), "lacks_address", lacks_address);
    json_set_text(dialogue_question(turn), "again", again);
}

json_object *orders_note(Turn *turn, json_object *result, json_object *wish)
{
    const char *order = json_get_text(result, "order") ?: json_get_text(result, "about");
    bool is_look_up = !wish && json_get(result, "order");

    if (!result)
        return NULL;
    if (order && wish)
        json_set_text(wish, "order", order);
    order = order ?: json_get_text(result, "asked") ?: json_get_text(wish, "order");
    if (order && !g_str_equal(order, LATEST_ORDER))
        dialogue_set_about(turn, "order", json_object_new_string(order));

    /* To ask where the order is, in the middle of a request, is only a side question. */
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
        if (!is_look_up || !json_get(dialogue_awaited(turn, questions[i]), "wish"))
            dialogue_settle(turn, questions[i]);

    if (json_get(result, "awaits"))
        await_reply(turn, result, wish);
    else if (json_get(result, "refusal") || json_get(result, "cannot_prove"))
        offer_ticket(turn, result, wish);
    return result;
}

json_object *orders_look_up(const struct tool_call *call, const char *order, GError **error)
{
    json_object *result =
        db_call(call->db, "select agent.order_status($1, $2, $3, $4)",
                DB_ARGS(call->turn_id, order, call->turn->services->settings->order_lookup,
                        DB_FLAG(turn_can_mail(call->turn))),
                error);

    /* No such order: the customer is asked to send the number again. */
    if (result && json_object_object_length(result) == 0)
        json_set_text(result, "awaits", "order_number");
    return orders_note(call->turn, result, NULL);
}

static json_object *submit(const struct tool_call *call, json_object *wish, GError **error)
{
    return db_call(call->db, "select agent.request_change($1, $2, $3)",
                   DB_ARGS(call->turn_id, json_dump(wish), DB_FLAG(turn_can_mail(call->turn))),
                   error);
}

json_object *orders_request(const struct tool_call *call, json_object *wish, GError **error)
{
    json_object *result = submit(call, wish, error);

    if (g_strcmp0(json_get_text(result, "awaits"), "return_details") == 0 &&
        returns_complete(call->turn, wish, result)) {
        json_object_put(result);
        result = submit(call, wish, error);
    }
    if (json_get(result, "cannot_prove") && g_str_equal(json_get_text(wish, "change"), "address"))
        json_set_bool(result, "lacks_address", !json_get(wish, "address"));
    return orders_note(call->turn, result, wish);
}
