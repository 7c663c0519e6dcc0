/* Opens a ticket. Its deadline, and avoiding duplicates, are agent.create_ticket's job. */
#include <string.h>

#include "agent/assent.h"
#include "agent/builtin/plan.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/search/finding.h"
#include "base/text.h"
#include "text/email.h"
#include "text/order_number.h"
#include "text/postal.h"
#include "text/replies.h"
#include "text/words.h"
#include "tools/tickets/address.h"

#define NAME "create_ticket"
#define STATED_PRIORITY                                                                            \
    "\\b(?:low|medium|high|urgent)(?=\\W+priority)|priority\\W+(?:is |to "                         \
    ")?\\K(?:low|medium|high|urgent)\\b"

/* Whether a report goes on about the latest ticket's problem, though it shares no word with it. */
static bool continues(const Turn *turn, const char *issue)
{
    if (phrases_occur(turn->message, "separate"))
        return false;
    if (!phrases_have_subject(issue, "report") || dialogue_awaited(turn, "ticket_details"))
        return true;
    if (!g_str_equal(issue, turn->message) || phrases_occur(issue, "another"))
        return false;
    if (reading_find(turn, INTENT_COMPLAINT) || assent_read(issue, NULL) == ASSENT_YES_AND)
        return true;
    return !phrases_occur(issue, "mine") &&
           (phrases_occur(issue, "refers back") || dialogue_age(turn, "ticket") == 1);
}

static json_object *run(const struct tool_call *call, GError **error)
{
    Turn *turn = call->turn;
    const char *issue = tool_arg(call, "issue");
    g_auto(GStrv) words = phrases_subject(issue, "report");
    g_autofree char *subject =
        phrases_occur(turn->message, "separate") ? NULL : g_strjoinv(" ", words);
    /* The address is taken from the customer's own words, so a model cannot redirect the mail. */
    g_autofree char *email =
        email_find(turn->message)
            ?: email_find(json_get_text(dialogue_asks(turn, "ticket_consent"), "issue") ?: "");
    json_object *ticket = db_call(call->db, "select agent.create_ticket($1, $2, $3, $4, $5, $6)",
                                  DB_ARGS(call->turn_id, issue, tool_arg(call, "priority"), email,
                                          subject, DB_FLAG(continues(turn, issue))),
                                  error);
    if (!ticket)
        return NULL;

    json_set_bool(ticket, "was_awaited", dialogue_awaited(turn, "ticket_details") != NULL);
    dialogue_settle(turn, "ticket_details");
    address_await(turn, json_get_text(ticket, "id"), json_get_bool(ticket, "has_email"));

    g_autofree char *order = order_number(issue, ORDER_IN_MIND);

    if (!*words && !json_get(ticket, "is_known") && !order && !phrases_occur(issue, "mine"))
        dialogue_await(turn, "ticket_details", NULL);
    return ticket;
}

static json_object *arguments(const char *issue)
{
    g_autofree char *stated = text_find(issue, STATED_PRIORITY);
    const char *guess = phrases_occur(issue, "low")      ? "low"
                        : phrases_occur(issue, "urgent") ? "urgent"
                        : phrases_occur(issue, "high")   ? "high"
                                                         : "medium";

    return json_texts("issue", issue, "priority", stated ?: guess, NULL);
}

/* After a hedged answer, "OK thanks" is for the answer and not for the offer under it. */
static bool thanks_for_answer(const Turn *turn, json_object *offer)
{
    g_auto(GStrv) words = words_split(turn->message);
    char **word = words;

    for (int length; (length = phrases_at(word, "thanks") ?: phrases_at(word, "around thanks"));)
        word += length;
    return json_get_bool(offer, "follows_answer") && !*word &&
           phrases_occur(turn->message, "thanks");
}

/* A yes, or what only someone who means yes would send: an address, or the request in full. */
static bool takes_offer(const Turn *turn, json_object *offer)
{
    enum assent assent = assent_read(turn->message, NULL);
    const Clause *first = reading_of(turn)->pdata[0];
    g_autofree char *email = email_find(turn->message);
    g_autofree char *address = json_get_bool(offer, "lacks_address")
                                   ? postal_find(turn->message, !first->is_question)
                                   : NULL;

    if (assent == ASSENT_NO || first->declines_ticket)
        return false;
    if (assent == ASSENT_CLEAR_YES || address)
        return true;
    if (json_get_int(offer, "age") > 1 || json_get_bool(offer, "needs_yes") ||
        (assent == ASSENT_MILD && thanks_for_answer(turn, offer)))
        return email && (assent != ASSENT_NONE || !phrases_have_subject(turn->message, "report"));
    if (assent != ASSENT_NONE || email)
        return !first->is_question || email;
    return (reading_find(turn, INTENT_PROBLEM) || phrases_occur(turn->message, "ticket")) &&
           !phrases_have_subject(turn->message, "report");
}

static json_object *recognise(const Turn *turn)
{
    json_object *offer = dialogue_asks(turn, "ticket_consent");
    const Clause *first = reading_of(turn)->pdata[0];
    g_autofree char *order = order_number(turn->message, ORDER_IN_MIND);
    bool says_more = order || phrases_have_subject(turn->message, "report");

    if (offer && takes_offer(turn, offer)) {
        g_autofree char *issue = g_strjoin(
            "\n\n", json_get_text(offer, "issue"),
            says_more && assent_read(turn->message, NULL) != ASSENT_CLEAR_YES ? turn->message
                                                                              : NULL,
            NULL);

        return arguments(issue);
    }

    /* What has gone wrong, or which order it was, for the ticket that has just been opened. */
    bool is_awaited = dialogue_asks(turn, "ticket_details") && says_more && !first->is_question &&
                      !reading_find(turn, INTENT_PERSON) && !intent_is_small_talk(first->intent) &&
                      assent_read(turn->message, NULL) != ASSENT_NO;
    bool goes_on = dialogue_age(turn, "ticket") == 1 && !first->is_question &&
                   ((order && !phrases_have_subject(turn->message, "numbering")) ||
                    assent_read(turn->message, NULL) == ASSENT_YES_AND);

    return is_awaited || goes_on ? arguments(turn->message) : NULL;
}

static bool blames_our_goods(const Plan *plan, const Clause *request)
{
    json_object *found =
        request->blames_goods ? finding_for(plan->turn, request->text, NULL) : NULL;

    return json_get_bool(found, "confident") && json_length(json_get(found, "offers")) > 0;
}

static bool plan(Plan *plan, const Clause *request)
{
    const Turn *turn = plan->turn;
    bool is_ours = blames_our_goods(plan, request);

    if (!is_ours && request->intent != INTENT_PROBLEM && request->intent != INTENT_COMPLAINT)
        return false;
    /* A hand-over leaves a ticket of its own if nobody comes. */
    if (plan_find(plan, NAME) || (reading_find(turn, INTENT_PERSON) && !request->declines_person))
        return true;

    if (request->declines_ticket) {
        if (!phrases_have_subject(turn->message, "report"))
            return false;
        plan_offer_ticket(plan, "ticket.offer_declined");
    } else if (is_ours || request->is_sure || dialogue_age(turn, "ticket") == 1) {
        plan_call(plan, NAME, arguments(turn->message), "thought.ticket");
    } else {
        plan_search_aside(plan, request->text);
        plan_offer_ticket(plan, "ticket.offer_if_wrong");
    }
    return true;
}

/* A number of hours is promised only if the shop is open for all of them. */
static const char *deadline_of(json_object *ticket)
{
    return json_get(ticket, "hours") ? "ticket.within" : "ticket.by";
}

static void describe(json_object *ticket, GString *out)
{
    replies_add(out,
                json_get(ticket, "is_known") ? "ticket.for_model_known" : "ticket.for_model_opened",
                ticket);
    replies_add(out, deadline_of(ticket), ticket);
    replies_add(out,
                json_get_bool(ticket, "has_email") ? "ticket.for_model_by_mail"
                                                   : "ticket.for_model_here",
                NULL);
}

static void answer(json_object *ticket, const Turn *turn, GString *out)
{
    bool has_email = json_get_bool(ticket, "has_email");

    if (json_get(ticket, "is_known")) {
        replies_add(out, json_get_bool(ticket, "was_awaited") ? "ticket.completed" : "ticket.known",
                    ticket);
    } else {
        replies_add(out, "ticket.opened", ticket);
        replies_add(out, deadline_of(ticket), ticket);
        replies_add(out, has_email ? "ticket.here_and_by_mail" : "ticket.here", NULL);
    }
    if (dialogue_asks(turn, "ticket_details"))
        replies_add(g_string_append(out, "\n\n"), "ticket.ask_details", NULL);
    if (!has_email)
        replies_add(g_string_append(out, "\n\n"), "ticket.ask_email", NULL);
}

static void amend(json_object *ticket, Turn *turn)
{
    if (!json_get_bool(ticket, "has_email"))
        address_ask_if_assumed(turn);
}

static const char *const priorities[] = {"low", "medium", "high", "urgent", NULL};

static const struct tool_param params[] = {
    {.name = "issue",
     .about = "The problem, in the customer's words.",
     .required = true,
     .max_chars = 2000},
    {.name = "priority",
     .about = "Leave out unless the customer is blocked.",
     .one_of = priorities},
    {0},
};

const struct tool tool_create_ticket = {
    .name = NAME,
    .about = "Open a support ticket for a problem that staff must follow up.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_OPENS_TICKET,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
    .amend = amend,
    .recognise = recognise,
    .plan = plan,
};
