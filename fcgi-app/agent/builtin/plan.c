/* Offers each request of a message to the tools. What none of them takes is talk, or a search. */
#include "agent/builtin/plan.h"

#include <string.h>

#include "agent/assent.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/search/finding.h"
#include "text/language.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "text/words.h"

static void action_free(void *data)
{
    Action *action = data;

    json_object_put(action->input);
    g_free(action->text);
    g_free(action);
}

static void add(Plan *plan, Action action)
{
    g_ptr_array_add(plan->actions, g_memdup2(&action, sizeof action));
}

void plan_call(Plan *plan, const char *name, json_object *arguments, const char *thought)
{
    const struct tool *tool = tool_find(plan->turn->tools, name);
    json_object *input = tool ? tool_validate(tool, arguments, NULL) : NULL;

    if (input)
        add(plan, (Action){tool, input, replies_text(thought, NULL)});
    json_object_put(arguments);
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

void plan_ask(Plan *plan, const char *reply, const char *what, json_object *details)
{
    add(plan, (Action){.input = details, .text = replies_text(reply, details), .awaits = what});
}

void plan_say(Plan *plan, const char *reply)
{
    plan_ask(plan, reply, NULL, NULL);
}

void plan_offer_ticket(Plan *plan, const char *reply)
{
    plan_ask(plan, reply, "ticket_consent", json_texts("issue", plan->turn->message, NULL));
}

void plan_search_aside(Plan *plan, const char *text)
{
    guint first = plan->actions->len;

    plan_search(plan, text, true);
    for (guint i = first; i < plan->actions->len; i++)
        ((Action *)plan->actions->pdata[i])->is_aside = true;
}

static bool plan_recognised(Plan *plan)
{
    for (const struct tool *const *tool = plan->turn->tools; *tool; tool++) {
        bool is_ours = !(*tool)->by_router && !((*tool)->traits & TOOL_HEARS_REPLIES);
        json_object *arguments =
            is_ours && (*tool)->recognise ? (*tool)->recognise(plan->turn) : NULL;

        if (arguments)
            plan_call(plan, (*tool)->name, arguments, "thought.plain");
        if (plan->actions->len > 0)
            return true;
    }
    return false;
}

static bool plan_by_tool(Plan *plan, const Clause *request)
{
    for (const struct tool *const *tool = plan->turn->tools; *tool; tool++)
        if ((*tool)->plan && (*tool)->plan(plan, request))
            return true;
    return false;
}

/* The question that the previous answer asked, or keeps asking. */
static json_object *fresh_question(const Turn *turn)
{
    json_object *question = dialogue_question(turn);

    return json_get_int(question, "age") == 1 || json_get(question, "reminder") ? question : NULL;
}

/* False if there is no question to repeat. The loop itself repeats one that has a reminder. */
static bool ask_again(Plan *plan)
{
    json_object *question = fresh_question(plan->turn);

    if (json_get(question, "again") && !json_get(question, "reminder"))
        add(plan, (Action){.input = json_object_get(question),
                           .text = g_strdup(json_get_text(question, "again")),
                           .awaits = g_intern_string(json_get_text(question, "what"))});
    return json_get(question, "again") != NULL;
}

/* A yes or a no that no tool has taken. True if the message holds nothing else. */
static bool plan_assent(Plan *plan)
{
    Turn *turn = plan->turn;
    enum assent assent = assent_read(turn->message, NULL);
    g_autofree char *what = g_strdup(json_get_text(dialogue_question(turn), "what"));
    g_autofree char *number = order_number(turn->message, ORDER_AWAITED);
    const Clause *first = reading_of(turn)->pdata[0];

    if (phrases_occur(turn->message, "lacks") || phrases_occur(turn->message, "supposes"))
        return false;
    if (assent == ASSENT_NO && what && !number && !json_get(dialogue_question(turn), "reminder"))
        dialogue_settle(turn, what);
    if (assent == ASSENT_NO && !number && !first->is_question &&
        !phrases_have_subject(turn->message, "refusing"))
        plan_say(plan, "talk.all_right");
    else if (assent < ASSENT_MILD)
        return false;
    else if (!ask_again(plan))
        plan_say(plan, first->intent == INTENT_THANKS ? "talk.thanks" : "talk.all_right");
    return true;
}

static bool follows_staff(const Turn *turn)
{
    for (guint i = turn->history->len; i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (!g_str_equal(message->role, "system"))
            return g_str_equal(message->role, "staff");
    }
    return false;
}

/* An answer to staff is for them: the database has already put it on the ticket. */
static bool plan_reply_to_staff(Plan *plan)
{
    const Turn *turn = plan->turn;
    const Clause *first = reading_of(turn)->pdata[0];

    if (!follows_staff(turn) || !json_get_bool(turn->context, "has_open_ticket") ||
        reading_find(turn, INTENT_PERSON) || (first->is_question && first->intent < INTENT_PROBLEM))
        return false;

    /* A new wish for an order is answered here, though staff see it too. */
    g_autofree char *order = order_number(turn->message, ORDER_UNEXPECTED);

    if (order && (reading_find(turn, INTENT_RETURN) || reading_find(turn, INTENT_CANCEL)))
        return false;
    plan_say(plan, "talk.passed_on");
    return true;
}

/* The shop's words and the phrases are English, so a search would only guess. */
static bool plan_other_language(Plan *plan)
{
    const char *message = plan->turn->message, *language = language_foreign(message);
    if (!language || plan->turn->is_translated)
        return false;

    g_autofree char *number = order_number(message, ORDER_IN_MIND);
    g_autofree char *offer = g_strconcat("language.", language, NULL);
    bool wants_person = language_mentions_person(message);
    const Clause request = {(char *)message, wants_person ? INTENT_PERSON : INTENT_ORDER, true};

    if (wants_person || number)
        plan_by_tool(plan, &request);
    if (!wants_person)
        plan_offer_ticket(plan, offer);
    return true;
}

static void plan_small_talk(Plan *plan, enum intent intent)
{
    g_autofree char *reply = g_strconcat("talk.", intent_name(intent), NULL);

    plan_say(plan, reply);
}

/* Nothing in the shop is near. In case it is a question for the shop, a yes passes it on. */
static void plan_refusal(Plan *plan, const Clause *request)
{
    if (request->is_sure || !phrases_have_subject(request->text, "courtesy")) {
        plan_small_talk(plan, INTENT_OFF_TOPIC);
        return;
    }

    json_object *offer = json_texts("issue", plan->turn->message, NULL);

    /* The answer does not depend on the list. */
    finding_note_unanswered(plan->turn, request->text, NULL);
    json_set_bool(offer, "needs_yes", true);
    plan_ask(plan, "talk.maybe_off_topic", "ticket_consent", offer);
}

static void plan_request(Plan *plan, const Clause *request)
{
    bool is_alone = reading_of(plan->turn)->len == 1;
    bool is_small_talk = intent_is_small_talk(request->intent);
    bool declines = request->declines_person || request->declines_ticket;

    if (plan_by_tool(plan, request))
        return;
    /* What is neither a question nor an action is no reason to leave a confirmation. */
    if (json_get(fresh_question(plan->turn), "reminder") &&
        !(request->is_question && phrases_have_subject(request->text, "refusing")))
        return;

    g_auto(GStrv) words = words_split(request->text);

    if (!*words) {
        if (!ask_again(plan))
            plan_small_talk(plan, INTENT_OFF_TOPIC);
    } else if (declines && !request->is_question && request->intent != INTENT_QUESTION) {
        if (is_alone)
            plan_say(plan, "talk.no_staff");
    } else if (is_small_talk &&
               (request->is_sure || !phrases_have_subject(request->text, "courtesy")) &&
               !strchr(request->text, '@')) {
        plan_small_talk(plan, request->intent);
    } else if (!is_alone && reading_find(plan->turn, INTENT_PROBLEM)) {
        /* The ticket holds the whole message, so a question that finds nothing is not lost. */
        plan_search_aside(plan, request->text);
    } else if (!plan_search(plan, request->text,
                            is_small_talk || request->intent == INTENT_OFF_TOPIC) &&
               plan->actions->len == 0 && (request->is_question || !ask_again(plan))) {
        plan_refusal(plan, request);
    }
}

/* A reply has been dealt with. Its message may go on: "…and can I talk to someone?" */
static void plan_rest(Plan *plan)
{
    const GPtrArray *requests = reading_of(plan->turn);
    bool is_further = phrases_occur(plan->turn->message, "another");

    for (guint i = 0; i < requests->len; i++) {
        const Clause *request = requests->pdata[i];

        if (request->intent == INTENT_QUESTION && request->is_question && requests->len > 1)
            plan_search_aside(plan, request->text);
        else if (request->is_sure &&
                 ((request->intent == INTENT_PROBLEM && is_further) ||
                  (request->intent == INTENT_PERSON && !dialogue_about(plan->turn, "ticket"))))
            plan_by_tool(plan, request);
    }
}

GPtrArray *plan_for(Turn *turn)
{
    Plan plan = {turn, g_ptr_array_new_with_free_func(action_free)};
    const GPtrArray *requests = reading_of(turn);

    if (turn->is_routed)
        plan_rest(&plan);
    else if (!plan_recognised(&plan) && !plan_reply_to_staff(&plan) && !plan_assent(&plan) &&
             !plan_other_language(&plan))
        for (guint i = 0; i < requests->len; i++)
            plan_request(&plan, requests->pdata[i]);
    return plan.actions;
}
