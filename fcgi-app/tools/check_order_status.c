/* Says where an order is. What this customer may learn of it is agent.order_status's decision. */
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "text/email.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "text/words.h"
#include "tools/orders/talk.h"
#include "tools/orders/wording.h"

#define NAME "check_order_status"
#define STORY_WORDS 9

static json_object *run(const struct tool_call *call, GError **error)
{
    return orders_look_up(call, tool_arg(call, "order_id"), error);
}

static void look_up(Plan *plan, const char *order)
{
    plan_call(plan, NAME, json_texts("order_id", order, NULL), "thought.order");
}

static bool look_up_numbers(Plan *plan, const char *text, enum order_context context)
{
    g_auto(GStrv) numbers = order_numbers(text, context);

    for (char **number = numbers; *number; number++)
        look_up(plan, *number);
    return *numbers != NULL;
}

/* "482910", "sorry, I meant 727", "and my other one 7311". */
static bool plan_bare_number(Plan *plan, const Clause *request)
{
    bool is_awaited = dialogue_awaited(plan->turn, "order_number");
    bool is_in_mind = is_awaited || dialogue_age(plan->turn, "order") == 1;
    g_auto(GStrv) subject = phrases_subject(request->text, "numbering");

    if (g_strv_length(subject) > (is_awaited && !request->is_question ? 3 : is_in_mind))
        return false;
    return look_up_numbers(plan, request->text, is_awaited ? ORDER_AWAITED : ORDER_IN_MIND);
}

/* The number was asked for, and the customer gives something else. */
static bool plan_without_number(Plan *plan, const Clause *request, json_object *question)
{
    const Turn *turn = plan->turn;
    g_autofree char *email = email_find(turn->message);
    bool lacks_it = phrases_occur(request->text, "lacks") && request->intent != INTENT_LATE &&
                    json_get_int(question, "age") == 1;

    if (email && turn_can_mail(turn)) {
        look_up(plan, email);
    } else if (lacks_it && turn_can_mail(turn) && !json_get(question, "lacks_number")) {
        orders_plan_question(plan, "order.ask_email_instead",
                             json_object_get(json_get(question, "wish")));
        json_set_bool(((Action *)plan->actions->pdata[plan->actions->len - 1])->input,
                      "lacks_number", true);
    } else if (lacks_it || email) {
        g_autofree char *lack = replies_text("issue.lacks_number", NULL);
        g_autofree char *issue =
            g_strjoin("\n\n", lack, json_get_text(question, "words"), email, NULL);

        plan_ask(plan, "order.lacks_number", "ticket_consent", json_texts("issue", issue, NULL));
    }
    return email || lacks_it;
}

/* False if the text may as well be about delivery in general: "when would it arrive?" */
static bool plan_unnumbered(Plan *plan, const Clause *request)
{
    const Turn *turn = plan->turn;
    const char *in_mind = phrases_occur(request->text, "another") ? NULL : orders_in_mind(turn);
    bool is_proven = json_get_bool(turn->context, "is_proven");
    bool follows_search = dialogue_age(turn, "query") == 1 || dialogue_age(turn, "products") == 1;
    g_autofree char *email = is_proven ? NULL : orders_named(turn, turn->message, false);

    if (!request->is_sure && !in_mind)
        return false;
    if (follows_search && !in_mind && !phrases_occur(request->text, "own"))
        return false;

    if (is_proven && (!in_mind || phrases_occur(request->text, "latest")))
        look_up(plan, LATEST_ORDER);
    else if (email || in_mind)
        look_up(plan, email ?: in_mind);
    else
        orders_plan_question(
            plan, turn_can_mail(turn) ? "order.ask_number_or_email" : "order.ask_number", NULL);
    return true;
}

static bool plan_look_up(Plan *plan, const Clause *request, bool is_status)
{
    json_object *question = dialogue_awaited(plan->turn, "order_number");
    g_autofree char *number = order_number(request->text, ORDER_IN_MIND);

    if (question && !number && plan_without_number(plan, request, question))
        return true;
    if (!is_status)
        return look_up_numbers(plan, request->text,
                               question && !request->is_question ? ORDER_IN_MIND
                                                                 : ORDER_UNEXPECTED);
    return look_up_numbers(plan, request->text, ORDER_IN_MIND) || plan_find(plan, NAME) ||
           look_up_numbers(plan, plan->turn->message, ORDER_IN_MIND) ||
           plan_unnumbered(plan, request);
}

/* "I asked for a 14 and the label says 10" has no word of complaint, but it asks nothing either. */
static bool tells_a_story(const char *message)
{
    g_auto(GStrv) words = words_split(message);

    return g_strv_length(words) >= STORY_WORDS && !phrases_occur(message, "asks") &&
           !phrases_occur(message, "also asks");
}

/* A statement about an order, unlike a question, may call for more than its status. */
static void plan_beyond_status(Plan *plan, const Clause *request)
{
    g_auto(GStrv) subject = phrases_subject(request->text, "numbering");

    if (request->intent == INTENT_LATE)
        plan_offer_ticket(plan, "order.overdue");
    else if (request->intent == INTENT_QUESTION && request->is_question)
        plan_search_aside(plan, request->text);
    else if ((!request->is_question && g_strv_length(subject) > 2) ||
             tells_a_story(plan->turn->message) ||
             phrases_occur(plan->turn->message, "came in part"))
        plan_offer_ticket(plan, "ticket.offer_if_wrong");
}

static bool plan(Plan *plan, const Clause *request)
{
    bool is_status = request->intent == INTENT_ORDER || request->intent == INTENT_LATE ||
                     (request->intent == INTENT_NEWS && !phrases_occur(request->text, "ticket"));

    /* The rest of it may simply be on its way. The report is still made. */
    if (request->intent == INTENT_PROBLEM && phrases_occur(plan->turn->message, "came in part"))
        look_up_numbers(plan, plan->turn->message, ORDER_IN_MIND);
    if (!is_status && intent_is_action(request->intent) && request->is_sure)
        return false;
    if (plan_bare_number(plan, request))
        return true;
    if (!is_status && intent_is_action(request->intent) &&
        !dialogue_asks(plan->turn, "order_number"))
        return false;
    if (!plan_look_up(plan, request, is_status))
        return false;
    if (plan_find(plan, NAME))
        plan_beyond_status(plan, request);
    return true;
}

static const struct tool_param params[] = {
    {.name = "order_id",
     .about = "The order number as the customer gave it, the e-mail address that they ordered "
              "with, or \"" LATEST_ORDER "\".",
     .required = true,
     .max_chars = 254},
    {0},
};

const struct tool tool_check_order_status = {
    .name = NAME,
    .about = "Look up an order's status, tracking and delivery date by its number.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_LOOKS_UP,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .plan = plan,
};
