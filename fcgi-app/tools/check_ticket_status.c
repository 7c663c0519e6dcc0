/* Tells a customer how their own tickets stand. */
#include "agent/tool.h"
#include "base/text.h"

#define REFERENCE "\\b(?:TKT|ESC)-[0-9A-Z]{4,12}\\b"
/* What may follow keeps out "the ticket form" and "this ticket machine". */
#define OWN_TICKET                                                                                 \
    "(?:my|our|the|that|this) (?:\\w+ ){0,2}?(?:tickets?|complaint)"                               \
    "(?! ?(?!(?:about|and|at|been?|coming|doing|for|from|going|i|is|now|open|please|progress\\w*|" \
    "still|that|with|yet|\\w+ed)\\b)\\w)"
#define ANY_NEWS "^\\W*(?:\\w+\\W+){0,3}any (?:news|updates?)(?: (?:yet|on (?:it|this|that)))?\\W*$"
#define ASKS_FOR_NEWS                                                                                \
    "\\b(?:(?:status|updates?|news|progress|word|reply|response|answer) (?:of|on|about|for|to|"      \
    "with|regarding)|how(?:'s|’s|s| is| are| about)|what(?:'s|’s|s| is)? (?:about|happen\\w+ "   \
    "(?:to|with)|going on with)|where(?:'s|’s| is| are)|check(?:ing)?(?: on)?|track|show(?: me)?|" \
    "look(?:ed|ing)? (?:at|into)|follow(?:ing)?[- ]up on|hear(?:d)?(?: back)? (?:about|on)|"         \
    "(?:replied|responded) to|answered|seen|is|has|was|when will) " OWN_TICKET                       \
    "|\\btickets? (?:status|update|number|reference)|\\b(?:do i have|are there) (?:\\w+ "            \
    "){0,2}tickets?\\b"
#define WANTS_SOMETHING_ELSE                                                                       \
    "\\b(?:(?:open|create|raise|file|submit|log) (?:a|an|another|new)|human|manager|supervisor|"   \
    "(?:talk|speak) (?:to|with))\\b"

static json_object *recognise(const Turn *turn)
{
    static const char *const cues[] = {"ticket",   "tkt-",       "esc-", "complaint",
                                       "any news", "any update", NULL};
    const char *message = turn->message;

    if (!text_holds_any(message, cues) || text_matches(message, WANTS_SOMETHING_ELSE))
        return NULL;

    g_autofree char *reference = text_find(message, REFERENCE);
    if (reference)
        return json_texts("ticket_id", reference, NULL);

    bool has_ticket =
        turn_last_step(turn, "create_ticket") || turn_last_step(turn, "escalate_to_human");
    if (text_matches(message, ASKS_FOR_NEWS) || (has_ticket && text_matches(message, ANY_NEWS)))
        return json_object_new_object();
    return NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.own_tickets($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "ticket_id")), error);
}

static void append_standing(json_object *ticket, GString *out)
{
    const char *status = json_get_text(ticket, "status");

    if (g_str_equal(status, "pending"))
        g_string_append(out, "is waiting for an answer from you.");
    else if (!g_str_equal(status, "open"))
        g_string_append_printf(out, "is %s.", status);
    else if (json_get_bool(ticket, "answered"))
        g_string_append(out, "is open. Our team has replied, and it is with them again.");
    else if (json_get_bool(ticket, "is_late"))
        g_string_append_printf(out, "is open. A reply was due by %s; we are sorry that it is late.",
                               json_get_text(ticket, "due"));
    else
        g_string_append_printf(out, "is open. A reply is due by %s.", json_get_text(ticket, "due"));
}

/* A stranger's ticket gets the same words as one that does not exist. */
static void describe(json_object *result, GString *out)
{
    json_object *tickets = json_get(result, "tickets");

    if (json_length(tickets) == 0)
        g_string_append(out, "I can find no such ticket in this conversation. If it was opened "
                             "elsewhere, use the link in our e-mail about it, or reply to that.");
    JSON_FOREACH (ticket, tickets) {
        g_string_append_printf(out, "%sTicket %s ", ticket_index ? "\n\n" : "",
                               json_get_text(ticket, "id"));
        append_standing(ticket, out);
    }
}

static const struct tool_param params[] = {
    {.name = "ticket_id", .about = "The ticket's reference, if the customer gave one."},
    {0},
};

const struct tool tool_check_ticket_status = {
    .name = "check_ticket_status",
    .about = "Say how the customer's own tickets stand.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .recognise = recognise,
    .by_router = true,
};
