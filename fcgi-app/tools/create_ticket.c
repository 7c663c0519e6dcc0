/* Opens a ticket. Its deadline, and making only one a turn, are agent.create_ticket's job. */
#include "agent/tool.h"
#include "base/text.h"
#include "tools/tickets/address.h"

/* Given the address that it asked for, a model may open the same ticket again to add it. */
static const char *ticket_just_opened(const struct tool_call *call)
{
    const Step *first = call->turn->steps->len ? call->turn->steps->pdata[0] : NULL;
    const Step *earlier = turn_last_step(call->turn, "create_ticket");

    if (!first || !earlier || !g_str_equal(first->tool, "save_contact") ||
        g_strcmp0(json_get_text(earlier->input, "issue"), tool_arg(call, "issue")) != 0)
        return NULL;
    return json_get_text(earlier->result, "id");
}

static json_object *run(const struct tool_call *call, GError **error)
{
    const char *opened = ticket_just_opened(call);

    if (opened)
        return fail(error, ERROR_CONFLICT, "That is already ticket %s.", opened);

    /* The address is taken from the customer's own words, so a model cannot redirect the mail. */
    g_autofree char *email = text_find_email(call->turn->message);

    return db_call(
        call->db, "select agent.create_ticket($1, $2, $3, $4)",
        DB_ARGS(call->turn_id, tool_arg(call, "issue"), tool_arg(call, "priority"), email), error);
}

/* A number of hours is promised only if the shop is open for all of them. */
static void append_deadline(json_object *ticket, GString *out)
{
    if (json_get(ticket, "hours"))
        g_string_append_printf(out, "within %d hours", (int)json_get_int(ticket, "hours"));
    else
        g_string_append_printf(out, "by %s", json_get_text(ticket, "due"));
}

static void describe(json_object *ticket, GString *out)
{
    g_string_append_printf(out, "Ticket %s created. Priority: %s. Expected response: ",
                           json_get_text(ticket, "id"), json_get_text(ticket, "priority"));
    append_deadline(ticket, out);
    g_string_append(out, json_get_bool(ticket, "has_email")
                             ? ", in this chat and by e-mail. Give the ticket's reference."
                             : ", in this chat. Give the ticket's reference, and ask for an e-mail "
                               "address to send the response to as well.");
}

static void answer(json_object *ticket, G_GNUC_UNUSED const Turn *turn, GString *out)
{
    g_string_append_printf(out,
                           "I have opened ticket **%s** for you, with %s priority. "
                           "Our team will reply ",
                           json_get_text(ticket, "id"), json_get_text(ticket, "priority"));
    append_deadline(ticket, out);
    g_string_append(out, json_get_bool(ticket, "has_email")
                             ? ", here and by e-mail."
                             : ", here in this chat.\n\n"
                               "What e-mail address should we also send the reply to?");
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
    .name = "create_ticket",
    .about = "Open a support ticket for a problem that staff must follow up.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_OPENS_TICKET,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
    .amend = amend,
};
