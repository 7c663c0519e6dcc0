/* Turns the requests in a message into tool calls, minding what was said before. */
#include "agent/builtin/plan.h"

#include "agent/builtin/problems.h"
#include "agent/builtin/recall.h"
#include "search/words.h"
#include "text/replies.h"

/* Any answer that has these words, whoever worded it, has asked the customer something. */
#define ASKS_ORDER_NUMBER "order number"
#define OFFERS_TICKET "like me to open a ticket"

#define TICKET_OFFER "Would you " OFFERS_TICKET ", so that our team can look into it?"
#define NOT_SURE "Is something wrong? " TICKET_OFFER
#define ALREADY_REPORTED                                                                           \
    "I'm sorry about this. Ticket **%s** is already with our team, and they will see what you "    \
    "have just written. If you would rather talk to a person, just say so."

static const char *const small_talk[] = {
    [INTENT_GREETING] = "talk.greeting",
    [INTENT_THANKS] = "talk.thanks",
    [INTENT_GOODBYE] = "talk.goodbye",
    [INTENT_ABOUT_ME] = "talk.about_me",
};

static void action_free(void *data)
{
    Action *action = data;

    json_object_put(action->input);
    g_free(action->text);
    g_free(action);
}

static void add(Plan *plan, const struct tool *tool, json_object *input, const char *text)
{
    Action *action = g_new(Action, 1);

    *action = (Action){tool, input, g_strdup(text)};
    g_ptr_array_add(plan->actions, action);
}

static void say(Plan *plan, const char *text)
{
    add(plan, NULL, NULL, text);
}

static void say_reply(Plan *plan, const char *key)
{
    g_autoptr(GString) text = g_string_new(NULL);

    replies_add(text, key, NULL);
    say(plan, text->str);
}

void plan_call(Plan *plan, const char *name, json_object *arguments, const char *thought)
{
    const struct tool *tool = tool_find(plan->turn->tools, name);
    json_object *input = tool ? tool_validate(tool, arguments, NULL) : NULL;

    if (input)
        add(plan, tool, input, thought);
    json_object_put(arguments);
}

static bool has(const Plan *plan, enum cue cue, const char *text)
{
    return cues_match(plan->cues, cue, text);
}

static bool is_look_up(const Clause *clause)
{
    return clause->intent >= INTENT_POLICY && clause->intent <= INTENT_ORDER;
}

const Action *plan_find(const Plan *plan, const char *tool)
{
    for (guint i = plan->actions->len; i-- > 0;) {
        const Action *action = plan->actions->pdata[i];

        if (action->tool && g_str_equal(action->tool->name, tool))
            return action;
    }
    return NULL;
}

static void check_order(Plan *plan, const char *number)
{
    plan_call(plan, "check_order_status", json_texts("order_id", number, NULL),
              "The customer is asking about an order, so I will look it up.");
}

static bool check_orders_in(Plan *plan, const char *text)
{
    g_auto(GStrv) sure = cues_find(plan->cues, CUE_ORDER_NUMBER, text);
    g_auto(GStrv) possible = cues_find(plan->cues, CUE_ANY_NUMBER, text);

    for (char **number = *sure ? sure : possible; *number; number++)
        check_order(plan, *number);
    return *sure || *possible;
}

static void plan_order(Plan *plan, const Clause *clause)
{
    const Step *earlier = turn_last_step(plan->turn, "check_order_status");

    if (check_orders_in(plan, clause->text) || plan_find(plan, "check_order_status") ||
        check_orders_in(plan, plan->turn->message))
        return;
    if (earlier && (json_get(earlier->result, "order") || json_get(earlier->result, "asked")) &&
        !has(plan, CUE_ANOTHER, clause->text))
        check_order(plan, json_get_text(earlier->input, "order_id"));
    else
        say(plan, "I can look that up. What is your " ASKS_ORDER_NUMBER
                  "? You'll find it in your confirmation e-mail.");
}

/* "Which carrier?" */
static bool follows_up_order(const Plan *plan, const Clause *clause)
{
    return clause->intent < INTENT_ORDER && has(plan, CUE_ORDER_DETAIL, clause->text) &&
           (plan_find(plan, "check_order_status") ||
            recall_step(plan->turn, "check_order_status") ||
            recall_step(plan->turn, "verify_ownership"));
}

static void open_ticket(Plan *plan, const char *issue)
{
    plan_call(plan, "create_ticket",
              json_texts("issue", issue, "priority", problem_priority(plan->cues, issue), NULL),
              "Our team has to follow this up, so I will open a ticket.");
}

static void plan_ticket(Plan *plan, const Clause *clause)
{
    if (plan_find(plan, "create_ticket"))
        return;

    g_autofree char *ticket = problem_find_ticket(plan->cues, plan->turn, clause);
    g_autofree char *text = ticket ? g_strdup_printf(ALREADY_REPORTED, ticket) : NULL;

    if (ticket)
        say(plan, text);
    else
        open_ticket(plan, plan->turn->message);
}

static void plan_intent(Plan *plan, const Clause *clause)
{
    switch (clause->intent) {
    case INTENT_OFF_TOPIC:
    case INTENT_POLICY:
    case INTENT_PRODUCT:
        if (!plan_search(plan, clause->text, clause->intent == INTENT_OFF_TOPIC))
            say_reply(plan, "talk.off_topic");
        break;
    case INTENT_ORDER:
        plan_order(plan, clause);
        if (has(plan, CUE_OVERDUE, clause->text) && plan_find(plan, "check_order_status"))
            say(plan, "Should it have come by now? " TICKET_OFFER);
        break;
    case INTENT_PROBLEM:
    case INTENT_COMPLAINT:
        plan_ticket(plan, clause);
        break;
    case INTENT_PERSON:
        plan_call(plan, "escalate_to_human", json_texts("reason", plan->turn->message, NULL),
                  "The customer wants a person, so I will hand over.");
        break;
    default:
        say_reply(plan, small_talk[clause->intent]);
    }
}

/* Not sure enough for a ticket, and nothing that a look-up would settle. */
static bool is_doubtful(const Plan *plan, const Clause *clause)
{
    if (clause->intent == INTENT_PRODUCT && clause->names_product)
        return has(plan, CUE_OWNED, clause->text) && !has(plan, CUE_SHOPPING, clause->text) &&
               !has(plan, CUE_PRODUCT_DETAIL, clause->text);
    return clause->may_be_problem && !is_look_up(clause);
}

static void plan_clause(Plan *plan, const Clause *clause)
{
    plan->clause = clause;
    if (follows_up_order(plan, clause))
        plan_order(plan, clause);
    else if (is_doubtful(plan, clause) && recall_answer_said(plan->turn, NOT_SURE))
        plan_ticket(plan, clause);
    else if (is_doubtful(plan, clause))
        say(plan, NOT_SURE);
    else
        plan_intent(plan, clause);
}

static bool plan_recognised(Plan *plan)
{
    for (const struct tool *const *tool = plan->turn->tools; *tool; tool++) {
        json_object *arguments =
            (*tool)->recognise && !(*tool)->by_router ? (*tool)->recognise(plan->turn) : NULL;

        if (arguments)
            plan_call(plan, (*tool)->name, arguments, "The message plainly calls for this tool.");
        if (plan->actions->len > 0)
            return true;
    }
    return false;
}

static void accept_ticket_offer(Plan *plan)
{
    bool lacks_number = recall_answer_said(plan->turn, ASKS_ORDER_NUMBER " is in");

    open_ticket(plan, lacks_number ? "I need help finding my order: I don't have its number."
                                   : recall_question(plan->turn));
}

/* "482910", or "I think it's 727" once the number has been asked for. */
static void plan_bare_number(Plan *plan, const char *text, bool names_product)
{
    bool is_expected = recall_answer_said(plan->turn, ASKS_ORDER_NUMBER) ||
                       recall_step(plan->turn, "check_order_status");
    g_autofree char *rest = cues_remove(plan->cues, CUE_ANY_CODE, text);
    g_autofree char *subject = cues_remove(plan->cues, CUE_FILLER, rest);
    g_auto(GStrv) words = words_split(subject);
    g_auto(GStrv) codes = cues_find(plan->cues, CUE_ANY_CODE, text);

    if (g_strv_length(words) > (is_expected ? 2 : 0) || names_product)
        return;
    if (!check_orders_in(plan, text) && is_expected && *codes && !has(plan, CUE_ASKING, text))
        check_order(plan, *codes);
}

/* A yes, a no or a number means nothing without the question before it. */
static bool plan_short_reply(Plan *plan, const char *text, const Clause *first)
{
    const Turn *turn = plan->turn;

    if (has(plan, CUE_YES, text) && recall_answer_said(turn, OFFERS_TICKET))
        accept_ticket_offer(plan);
    else if (has(plan, CUE_LACKS_IT, text) && recall_answer_said(turn, ASKS_ORDER_NUMBER))
        say(plan, "The " ASKS_ORDER_NUMBER " is in the e-mail that confirmed your order. If you "
                  "can't find that, would you " OFFERS_TICKET " so that our team can "
                  "look for it?");
    else if (has(plan, CUE_YES, text) || has(plan, CUE_NO, text))
        say(plan, "All right. Let me know what else I can do for you.");
    else if (first->intent < INTENT_PROBLEM)
        plan_bare_number(plan, text, first->names_product);
    return plan->actions->len > 0;
}

/* An answer to staff is for them: the database has already put it on the ticket. */
static bool plan_reply_to_staff(Plan *plan, const GPtrArray *clauses)
{
    const Clause *first = clauses->pdata[0];
    g_autoptr(json_object) tickets =
        recall_staff_wrote(plan->turn) ? problems_with_staff(plan->turn) : NULL;

    if (json_length(tickets) == 0 || first->intent == INTENT_PERSON ||
        (is_look_up(first) && has(plan, CUE_ASKING, first->text)))
        return false;
    say(plan, "Thank you, I have passed that on to our team.");
    return true;
}

static bool wants_person(const GPtrArray *clauses)
{
    for (guint i = 0; i < clauses->len; i++)
        if (((const Clause *)clauses->pdata[i])->intent == INTENT_PERSON)
            return true;
    return false;
}

/* To turn down a person is not to turn down a ticket, nor the other way round. */
static bool is_declined(const Plan *plan, const Clause *clause)
{
    if (is_look_up(clause) || !has(plan, CUE_NO_STAFF, plan->turn->message))
        return false;
    return clause->intent < INTENT_PROBLEM || !has(plan, CUE_STAFF, clause->text);
}

static void plan_requests(Plan *plan, const GPtrArray *clauses)
{
    for (guint i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        bool is_report = clause->intent == INTENT_PROBLEM || clause->intent == INTENT_COMPLAINT;

        if (!is_declined(plan, clause)) {
            if (!is_report || !wants_person(clauses))
                plan_clause(plan, clause);
        } else if (is_report) {
            say(plan, "I'm sorry to hear that. " TICKET_OFFER);
        } else {
            say(plan, "No problem. What can I help you with?");
        }
    }
}

GPtrArray *plan_for(const struct language *language, Turn *turn)
{
    Plan plan = {turn, g_ptr_array_new_with_free_func(action_free), language->cues};

    if (plan_recognised(&plan))
        return plan.actions;

    g_autofree char *plain = g_utf8_normalize(turn->message, -1, G_NORMALIZE_NFKC);
    g_autofree char *text = cues_remove(plan.cues, CUE_NO_STAFF, plain);
    g_autoptr(GPtrArray) clauses = reading_of(language, turn, text);

    if (!plan_reply_to_staff(&plan, clauses) && !plan_short_reply(&plan, plain, clauses->pdata[0]))
        plan_requests(&plan, clauses);
    return plan.actions;
}
