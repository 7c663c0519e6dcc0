/* Keeps the address that a customer gives for the replies to their ticket. */
#include <string.h>

#include "agent/tool.h"
#include "base/text.h"

#define ASKS_TO_BE_REACHED                                                                         \
    "\\b(?:(?:reach|contact|e-?mail|mail|write to|reply to|update|notify) me|instead|typo|"        \
    "(?:send|mail) (?:it|them|the \\w+|updates?|replies) to|"                                      \
    "(?:change|correct|update|wrong|new|right) (?:my |the )?e-?mail)\\b"
#define OWN_ADDRESS "\\b(?:my (?:e-?mail|address)|i(?:'m|’m| am)(?: at| on)? \\S+@)"
#define WITHDRAWN "\\b(?:not|instead of|rather than)\\s+\\S+@\\S+"

/* A bare "at" counts only with a spelled "dot", or "I bought it at shop.example" would do. */
#define AT "(?:\\s*(?:@|[([]at[])])\\s*|\\s+at\\s+(?=\\S+\\s+dot\\s))"
#define DOT "(?:\\s*[([]dot[])]\\s*|\\s+dot\\s+|\\.)"
#define SPELLED_OUT "\\b[\\w+-]+(?:" DOT "[\\w+-]+)*" AT "[\\w-]+(?:" DOT "[\\w-]+)+"

/* The latest message that is not the customer's, or NULL. */
static const Message *last_heard(const Turn *turn)
{
    for (guint i = turn->history->len; i-- > 0;) {
        const Message *message = turn->history->pdata[i];
        if (!g_str_equal(message->role, "user"))
            return message;
    }
    return NULL;
}

static bool came_from(const Message *message, const char *const *tools)
{
    for (guint i = 0; message && message->steps && i < message->steps->len; i++) {
        if (g_strv_contains(tools, ((const Step *)message->steps->pdata[i])->tool))
            return true;
    }
    return false;
}

/* A model may word the question in any way and language, so what counts is who asked, or why. */
static bool was_just_asked(const Message *last)
{
    static const char *const tools[] = {"create_ticket", "escalate_to_human", "save_contact", NULL};

    if (last && !g_str_equal(last->role, "assistant"))
        return strcasestr(last->content, "mail");
    return came_from(last, tools);
}

/* An address in talk of an order is more likely offered as proof that the order is theirs. */
static bool may_be_proof(const char *message, const Message *last)
{
    static const char *const tools[] = {"check_order_status", "request_order_change",
                                        "verify_ownership", NULL};

    return came_from(last, tools) ||
           text_matches(message, "\\border|(?<!\\S)[^\\s@]*\\d{4}[^\\s@]*(?!\\S)");
}

/* The address in "jo at example dot com", "jo[at]example.com" or "jo @ example.com". */
static char *find_spelled_out(const char *message)
{
    g_autofree char *spelled = text_find(message, SPELLED_OUT);
    if (!spelled)
        return NULL;

    g_auto(GStrv) halves = g_regex_split_simple(AT, spelled, G_REGEX_CASELESS, 0);
    g_autofree char *joined = g_strjoinv("@", halves);
    g_auto(GStrv) labels = g_regex_split_simple(DOT, joined, G_REGEX_CASELESS, 0);
    return g_strjoinv(".", labels);
}

/* In answer to the question, even a mistyped address counts, so that its refusal is heard. */
static char *find_address(const char *message, bool was_asked)
{
    char *email = NULL;

    if (strchr(message, '@')) {
        g_auto(GStrv) kept = g_regex_split_simple(WITHDRAWN, message, G_REGEX_CASELESS, 0);
        for (char **part = kept; *part && !email; part++)
            email = text_find_email(*part);
    }
    if (email || !was_asked)
        return email;
    return find_spelled_out(message) ?: text_find(message, "^\\s*(\\S+@\\S+)\\s*$");
}

static json_object *recognise(const Turn *turn)
{
    const char *message = turn->message;
    const Message *last = last_heard(turn);
    bool was_asked = was_just_asked(last);
    g_autofree char *email = find_address(message, was_asked);
    if (!email)
        return NULL;

    g_autoptr(json_object) need =
        db_call(turn->services->db, "select agent.contact_need($1)", DB_ARGS(turn->id), NULL);
    if (!json_get_bool(need, "has_ticket"))
        return NULL;

    size_t other_text = strlen(message) - MIN(strlen(email), strlen(message));
    bool is_own = (other_text < 40 && !strchr(message, '?')) || text_matches(message, OWN_ADDRESS);
    bool is_correction = was_asked && other_text < 10;
    bool offered = json_get_bool(need, "lacks_email")
                       ? was_asked || (is_own && !may_be_proof(message, last))
                       : is_correction;
    if (!offered && !text_matches(message, ASKS_TO_BE_REACHED))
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
