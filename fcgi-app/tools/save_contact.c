/* Keeps the address that a customer gives for the replies to their ticket. */
#include <string.h>

#include "agent/tool.h"
#include "base/text.h"

#define ASKS_TO_BE_REACHED                                                                         \
    "\\b(?:(?:reach|contact|e-?mail|mail|write to|reply to|update|notify) me|instead|typo|"        \
    "(?:send|mail) (?:it|them|the \\w+|updates?|replies) to|"                                      \
    "(?:change|correct|update|wrong|new|right) (?:my |the )?e-?mail)\\b"

/* Both the ticket's answer and the hand-off's notice end by asking for an address. */
static bool was_just_asked(const Turn *turn)
{
    for (guint i = turn->history->len; i-- > 0;) {
        const Message *message = turn->history->pdata[i];
        if (!g_str_equal(message->role, "user"))
            return text_matches(message->content, "(?s)^(?=.*\\bTKT-)(?=.*\\be-?mail)");
    }
    return false;
}

/* An address beside an order number is more likely offered as proof that the order is theirs. */
static bool is_mostly_address(const char *message, const char *email)
{
    return strlen(message) < strlen(email) + 40 &&
           !text_matches(message, "\\border|(?<!\\S)[^\\s@]*\\d{4}[^\\s@]*(?!\\S)");
}

static bool last_answer_was_about_an_order(const Turn *turn)
{
    const Message *last = turn_last_answer(turn);
    return last && text_matches(last->content, "\\border\\b");
}

static json_object *recognise(const Turn *turn)
{
    g_autofree char *email = text_find_email(turn->message);
    if (!email)
        return NULL;

    g_autoptr(json_object) need =
        db_call(turn->services->db, "select agent.contact_need($1)", DB_ARGS(turn->id), NULL);
    if (!json_get_bool(need, "has_ticket"))
        return NULL;

    bool offered = json_get_bool(need, "lacks_email") &&
                   (was_just_asked(turn) || (is_mostly_address(turn->message, email) &&
                                             !last_answer_was_about_an_order(turn)));
    if (!offered && !text_matches(turn->message, ASKS_TO_BE_REACHED))
        return NULL;
    return json_texts("email", email, NULL);
}

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.save_contact($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "email")), error);
}

static void describe(json_object *contact, GString *out)
{
    g_string_append(out, "The address is saved for replies");
    JSON_FOREACH (ticket, json_get(contact, "tickets"))
        g_string_append_printf(out, "%s%s", ticket_index ? ", " : " to ticket ",
                               json_object_get_string(ticket));
    g_string_append_printf(out, ": %s", json_get_text(contact, "email"));
}

static void answer(json_object *contact, G_GNUC_UNUSED const Turn *turn, GString *out)
{
    g_string_append(out, "Thank you. I have added ");
    text_append_literal(out, json_get_text(contact, "email"));
    JSON_FOREACH (ticket, json_get(contact, "tickets"))
        g_string_append_printf(out, "%s**%s**", ticket_index ? " and " : " to ticket ",
                               json_object_get_string(ticket));
    g_string_append(out, ", so our team can reach you there.");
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
