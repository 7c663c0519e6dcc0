/* Keeps the address that a customer gives for the replies to their ticket. */
#include <string.h>

#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/tool.h"
#include "text/email.h"
#include "text/order_number.h"
#include "text/replies.h"

/* Whether an address may just have been asked for. A notice or a colleague sets no state. */
static bool was_just_asked(const Turn *turn)
{
    const Message *last = turn->history->len ? turn->history->pdata[turn->history->len - 1] : NULL;

    return json_get_int(dialogue_awaited(turn, "contact_email"), "age") == 1 ||
           dialogue_age(turn, "ticket") == 1 || (last && !g_str_equal(last->role, "assistant"));
}

/* An address may be meant for another question: as proof of an order, say, or for an alert. */
static bool is_wanted_elsewhere(const Turn *turn)
{
    if (dialogue_asks(turn, "ticket_consent") && phrases_occur(turn->message, "corrects address"))
        return false;
    return json_get_int(dialogue_question(turn), "age") == 1 &&
           !dialogue_asks(turn, "contact_email") && !dialogue_asks(turn, "ticket_details");
}

static json_object *recognise(const Turn *turn)
{
    if (!json_get_bool(turn->context, "has_open_ticket") || is_wanted_elsewhere(turn))
        return NULL;

    const char *message = turn->message;
    bool was_asked = was_just_asked(turn);
    /* In answer to the question, even a mistyped address counts, so that its refusal is heard. */
    g_autofree char *email = email_find_meant(message)
                                 ?: was_asked ? email_find_garbled(message)
                                              : NULL;
    if (!email)
        return NULL;

    g_autoptr(json_object) need =
        db_call(turn->services->db, "select agent.contact_need($1)", DB_ARGS(turn->id), NULL);
    g_autofree char *order = order_number(message, ORDER_IN_MIND);
    bool is_bare = !phrases_have_subject(message, "report") && !strchr(message, '?');
    bool is_offered = json_get_bool(need, "lacks_email") ? was_asked || (is_bare && !order)
                                                         : was_asked && is_bare;

    if (!json_get_bool(need, "has_ticket") || !(is_offered || phrases_occur(message, "reach me")))
        return NULL;
    return json_texts("email", email, NULL);
}

/* "Order 7302, and I'd like it replaced" belongs on the ticket. A second problem does not. */
static bool says_more(const Turn *turn)
{
    g_autofree char *order = order_number(turn->message, ORDER_IN_MIND);

    return strchr(turn->message, '@') && dialogue_age(turn, "ticket") == 1 &&
           !phrases_occur(turn->message, "another") &&
           (order || phrases_have_subject(turn->message, "report"));
}

static json_object *run(const struct tool_call *call, GError **error)
{
    Turn *turn = call->turn;
    const char *more = says_more(turn) ? turn->message : NULL;
    json_object *contact = db_call(call->db, "select agent.save_contact($1, $2, $3)",
                                   DB_ARGS(call->turn_id, tool_arg(call, "email"), more), error);

    /* Whether it was kept or refused, the next message may correct it. */
    dialogue_set_about(turn, "ticket",
                       json_object_get(dialogue_about(turn, "ticket")
                                           ?: json_at(json_get(contact, "tickets"), 0)));
    if (contact)
        dialogue_settle(turn, "contact_email");
    if (contact && more)
        dialogue_settle(turn, "ticket_details");
    return contact;
}

static void describe(json_object *contact, GString *out)
{
    g_string_append(out, "The address is saved for replies");
    JSON_FOREACH (ticket, json_get(contact, "tickets"))
        g_string_append_printf(out, "%s%s", ticket_index ? ", " : " to ticket ",
                               json_object_get_string(ticket));
    g_string_append_printf(out, ": %s", json_get_text(contact, "email"));
}

static void answer(json_object *contact, const Turn *turn, GString *out)
{
    g_autoptr(GString) tickets = g_string_new(NULL);

    JSON_FOREACH (ticket, json_get(contact, "tickets"))
        g_string_append_printf(tickets, "%s%s", ticket_index ? ", " : "",
                               json_object_get_string(ticket));
    replies_add_with(out, tickets->len ? "ticket.email_saved" : "ticket.email_passed_on", "email",
                     json_get_text(contact, "email"), "tickets", tickets->str, NULL);
    if (dialogue_asks(turn, "ticket_details"))
        replies_add(g_string_append_c(out, ' '), "ticket.ask_details", NULL);
}

static const struct tool_param params[] = {
    {.name = "email", .about = "The customer's address.", .required = true, .max_chars = 254},
    {0},
};

const struct tool tool_save_contact = {
    .name = "save_contact",
    .about = "Keep the customer's e-mail address with their tickets.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
    .recognise = recognise,
    .by_router = true,
};
