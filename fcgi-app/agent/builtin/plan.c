/* Turns the requests in a message into tool calls, minding what was said before. */
#include "agent/builtin/plan.h"

#include "agent/builtin/problems.h"
#include "agent/builtin/recall.h"
#include "search/words.h"

/* Any answer that has these words, whoever worded it, has asked the customer something. */
#define ASKS_ORDER_NUMBER "order number"
#define OFFERS_TICKET "like me to open a ticket"

#define TICKET_OFFER "Would you " OFFERS_TICKET ", so that our team can look into it?"
#define NOT_SURE "Is something wrong? " TICKET_OFFER
#define ALREADY_REPORTED                                                                           \
    "I'm sorry about this. Ticket **%s** is already with our team, and they will see what you "    \
    "have just written. If you would rather talk to a person, just say so."
#define WHAT_I_DO                                                                                  \
    "I can track an order, look up a product, answer questions about delivery, returns and "       \
    "payment, report a problem to our team, or get you a person."

static const char *const small_talk[] = {
    [INTENT_OFF_TOPIC] = "Sorry, I can only help with questions about this shop. " WHAT_I_DO,
    [INTENT_GREETING] = "Hello! " WHAT_I_DO " What can I do for you?",
    [INTENT_THANKS] = "You're welcome! Let me know if there is anything else.",
    [INTENT_GOODBYE] = "Goodbye, and thanks for stopping by!",
    [INTENT_ABOUT_ME] = "I'm this shop's automated assistant. " WHAT_I_DO,
};

struct planning {
    const struct language *language;
    const Cues *cues;
    const Turn *turn;
    GPtrArray *actions;
};

static void action_free(void *data)
{
    Action *action = data;

    json_object_put(action->input);
    g_free(action->text);
    g_free(action);
}

static void add(struct planning *plan, const struct tool *tool, json_object *input,
                const char *text)
{
    Action *action = g_new(Action, 1);

    *action = (Action){tool, input, g_strdup(text)};
    g_ptr_array_add(plan->actions, action);
}

static void say(struct planning *plan, const char *text)
{
    add(plan, NULL, NULL, text);
}

/* Takes over the arguments. */
static void call(struct planning *plan, const char *name, json_object *arguments,
                 const char *thought)
{
    const struct tool *tool = tool_find(plan->turn->tools, name);
    json_object *input = tool ? tool_validate(tool, arguments, NULL) : NULL;

    if (input)
        add(plan, tool, input, thought);
    json_object_put(arguments);
}

static bool has(const struct planning *plan, enum cue cue, const char *text)
{
    return cues_match(plan->cues, cue, text);
}

static bool is_look_up(const Clause *clause)
{
    return clause->intent >= INTENT_POLICY && clause->intent <= INTENT_ORDER;
}

static const Action *planned(const struct planning *plan, const char *tool)
{
    for (guint i = plan->actions->len; i-- > 0;) {
        const Action *action = plan->actions->pdata[i];

        if (action->tool && g_str_equal(action->tool->name, tool))
            return action;
    }
    return NULL;
}

static void check_order(struct planning *plan, const char *number)
{
    call(plan, "check_order_status", json_texts("order_id", number, NULL),
         "The customer is asking about an order, so I will look it up.");
}

static bool check_orders_in(struct planning *plan, const char *text)
{
    g_auto(GStrv) sure = cues_find(plan->cues, CUE_ORDER_NUMBER, text);
    g_auto(GStrv) possible = cues_find(plan->cues, CUE_ANY_NUMBER, text);

    for (char **number = *sure ? sure : possible; *number; number++)
        check_order(plan, *number);
    return *sure || *possible;
}

static void plan_order(struct planning *plan, const Clause *clause)
{
    const Step *earlier = turn_last_step(plan->turn, "check_order_status");

    if (check_orders_in(plan, clause->text) || planned(plan, "check_order_status") ||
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
static bool follows_up_order(const struct planning *plan, const Clause *clause)
{
    return clause->intent < INTENT_ORDER && has(plan, CUE_ORDER_DETAIL, clause->text) &&
           (planned(plan, "check_order_status") || recall_step(plan->turn, "check_order_status") ||
            recall_step(plan->turn, "verify_ownership"));
}

static void look_up_product(struct planning *plan, const char *name)
{
    call(plan, "get_product_info", json_texts("product_name", name, NULL),
         "This is about a product, so I will check the catalogue.");
}

/* The product that "it" would mean, or NULL. */
static const char *product_in_mind(const struct planning *plan)
{
    const Action *action = planned(plan, "get_product_info");
    const Step *step = turn_last_step(plan->turn, "get_product_info");
    json_object *products = step ? json_get(step->result, "products") : NULL;

    if (action)
        return json_get_text(action->input, "product_name");
    if (json_length(products) == 1)
        return json_get_text(json_at(products, 0), "name");
    return step && json_length(products) > 1 ? json_get_text(step->input, "product_name") : NULL;
}

/* "And its warranty?", "How much?" */
static bool follows_up_product(const struct planning *plan, const Clause *clause)
{
    g_autofree char *subject = cues_remove(plan->cues, CUE_FILLER, clause->text);
    g_autofree char *rest = cues_remove(plan->cues, CUE_PRODUCT_DETAIL, subject);
    bool is_fresh =
        planned(plan, "get_product_info") || recall_step(plan->turn, "get_product_info");
    bool refers_back = has(plan, CUE_REFERS_BACK, clause->text);

    if (clause->intent > INTENT_ORDER || !product_in_mind(plan))
        return false;
    if (has(plan, CUE_PRODUCT_DETAIL, clause->text) && !*rest)
        return refers_back ||
               (is_fresh && !(clause->names_product && clause->intent == INTENT_PRODUCT));
    return refers_back && !clause->names_product &&
           (clause->intent == INTENT_PRODUCT || (clause->intent == INTENT_OFF_TOPIC && is_fresh &&
                                                 has(plan, CUE_PRODUCT_DETAIL, clause->text)));
}

static void plan_product(struct planning *plan, const Clause *clause)
{
    g_autofree char *subject = cues_remove(plan->cues, CUE_FILLER, clause->text);
    g_autofree char *context = cues_remove(plan->cues, CUE_FILLER, plan->turn->message);

    if (has(plan, CUE_CONDITIONS, clause->text) || !*context)
        look_up_product(plan, clause->text);
    else
        look_up_product(plan, *subject ? subject : context);
}

static void open_ticket(struct planning *plan, const char *issue)
{
    call(plan, "create_ticket",
         json_texts("issue", issue, "priority", problem_priority(plan->cues, issue), NULL),
         "Our team has to follow this up, so I will open a ticket.");
}

static void plan_ticket(struct planning *plan, const Clause *clause)
{
    if (planned(plan, "create_ticket"))
        return;

    g_autofree char *ticket = problem_find_ticket(plan->cues, plan->turn, clause);
    g_autofree char *text = ticket ? g_strdup_printf(ALREADY_REPORTED, ticket) : NULL;

    if (ticket)
        say(plan, text);
    else
        open_ticket(plan, plan->turn->message);
}

static void plan_intent(struct planning *plan, const Clause *clause)
{
    switch (clause->intent) {
    case INTENT_POLICY:
        call(plan, "search_faq", json_texts("query", clause->text, NULL),
             "This is about how the shop works, so I will search the FAQ.");
        break;
    case INTENT_PRODUCT:
        plan_product(plan, clause);
        break;
    case INTENT_ORDER:
        plan_order(plan, clause);
        if (has(plan, CUE_OVERDUE, clause->text) && planned(plan, "check_order_status"))
            say(plan, "Should it have come by now? " TICKET_OFFER);
        break;
    case INTENT_PROBLEM:
    case INTENT_COMPLAINT:
        plan_ticket(plan, clause);
        break;
    case INTENT_PERSON:
        call(plan, "escalate_to_human", json_texts("reason", plan->turn->message, NULL),
             "The customer wants a person, so I will hand over.");
        break;
    default:
        say(plan, small_talk[clause->intent]);
    }
}

/* Not sure enough for a ticket, and nothing that a look-up would settle. */
static bool is_doubtful(const struct planning *plan, const Clause *clause)
{
    if (clause->intent == INTENT_PRODUCT && clause->names_product)
        return has(plan, CUE_OWNED, clause->text) && !has(plan, CUE_SHOPPING, clause->text) &&
               !has(plan, CUE_PRODUCT_DETAIL, clause->text);
    return clause->may_be_problem && !is_look_up(clause);
}

static void plan_clause(struct planning *plan, const Clause *clause)
{
    if (follows_up_product(plan, clause))
        look_up_product(plan, product_in_mind(plan));
    else if (follows_up_order(plan, clause))
        plan_order(plan, clause);
    else if (is_doubtful(plan, clause) && recall_answer_said(plan->turn, NOT_SURE))
        plan_ticket(plan, clause);
    else if (is_doubtful(plan, clause))
        say(plan, NOT_SURE);
    else
        plan_intent(plan, clause);
}

static bool plan_recognised(struct planning *plan)
{
    for (const struct tool *const *tool = plan->turn->tools; *tool; tool++) {
        json_object *arguments =
            (*tool)->recognise && !(*tool)->by_router ? (*tool)->recognise(plan->turn) : NULL;

        if (arguments)
            call(plan, (*tool)->name, arguments, "The message plainly calls for this tool.");
        if (plan->actions->len > 0)
            return true;
    }
    return false;
}

static void accept_ticket_offer(struct planning *plan)
{
    bool lacks_number = recall_answer_said(plan->turn, ASKS_ORDER_NUMBER " is in");

    open_ticket(plan, lacks_number ? "I need help finding my order: I don't have its number."
                                   : recall_question(plan->turn));
}

/* "482910", or "I think it's 727" once the number has been asked for. */
static void plan_bare_number(struct planning *plan, const char *text, bool names_product)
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
static bool plan_short_reply(struct planning *plan, const char *text, const Clause *first)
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
static bool plan_reply_to_staff(struct planning *plan, const GPtrArray *clauses)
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
static bool is_declined(const struct planning *plan, const Clause *clause)
{
    if (is_look_up(clause) || !has(plan, CUE_NO_STAFF, plan->turn->message))
        return false;
    return clause->intent < INTENT_PROBLEM || !has(plan, CUE_STAFF, clause->text);
}

static void plan_requests(struct planning *plan, const GPtrArray *clauses)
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

GPtrArray *plan_for(const struct language *language, const Turn *turn)
{
    struct planning plan = {language, language->cues, turn,
                            g_ptr_array_new_with_free_func(action_free)};

    if (plan_recognised(&plan))
        return plan.actions;

    g_autofree char *plain = g_utf8_normalize(turn->message, -1, G_NORMALIZE_NFKC);
    g_autofree char *text = cues_remove(plan.cues, CUE_NO_STAFF, plain);
    g_autoptr(GPtrArray) clauses = reading_of(language, turn, text);

    if (!plan_reply_to_staff(&plan, clauses) && !plan_short_reply(&plan, plain, clauses->pdata[0]))
        plan_requests(&plan, clauses);
    return plan.actions;
}
