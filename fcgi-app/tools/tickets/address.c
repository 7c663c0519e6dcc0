#include "tools/tickets/address.h"

#include <string.h>

#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "text/replies.h"

void address_await(Turn *turn, const char *ticket, bool has_email)
{
    g_autoptr(json_object) facts = json_texts("id", ticket, NULL);
    g_autofree char *again = replies_text("ticket.ask_email_again", facts);

    dialogue_set_about(turn, "ticket", json_object_new_string(ticket));
    dialogue_settle(turn, "ticket_consent");
    if (!has_email)
        dialogue_await(turn, "contact_email", json_texts("again", again, NULL));
}

void address_ask_if_assumed(Turn *turn)
{
    const char *answer = turn->answer->str;

    if (phrases_occur(answer, "promises mail") && !strchr(answer, '?') &&
        !phrases_occur(answer, "invites"))
        replies_add(g_string_append(turn->answer, "\n\n"), "ticket.no_email", NULL);
}
