#include "agent/model/finish.h"

#include <string.h>

#include "agent/builtin/reading.h"
#include "agent/dialogue.h"
#include "agent/model/notes.h"
#include "agent/progress.h"
#include "agent/search/finding.h"
#include "agent/tool.h"
#include "agent/translation.h"
#include "text/order_number.h"
#include "text/replies.h"

void finish_state_deeds(Turn *turn)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];
        const struct tool *tool = tool_find(turn->tools, step->tool);

        if (!(tool->traits & (TOOL_OPENS_TICKET | TOOL_HANDS_OVER)) ||
            json_get(step->result, "error"))
            continue;

        g_autofree char *reference = ticket_reference(step->output);

        if (reference && strstr(turn->answer->str, reference))
            continue;
        /* With nothing else to tell, the model's words would only repeat the tool's. */
        if (turn->steps->len == 1)
            turn_unsay(turn);
        else
            turn_say(turn, "\n\n", -1);
        tool_word(turn, step, turn->answer);
    }
}

void finish_offer_ticket(Turn *turn)
{
    const Step *last = turn->steps->len ? turn->steps->pdata[turn->steps->len - 1] : NULL;

    if (!last || !json_get(last->result, "order") || dialogue_question(turn) ||
        tool_find(turn->tools, last->tool)->traits != TOOL_LOOKS_UP ||
        !(reading_find(turn, INTENT_LATE) || reading_find(turn, INTENT_PROBLEM)))
        return;
    if (!strcasestr(turn->answer->str, "ticket")) {
        turn_say(turn, "\n\n", -1);
        replies_add(turn->answer, "ticket.offer_if_wrong", NULL);
    }
    dialogue_offer_ticket(turn, turn->message);
}

static bool takes_offer_of_ticket(const Turn *turn)
{
    const struct tool *tool = tool_with(turn->tools, TOOL_OPENS_TICKET);
    g_autoptr(json_object) call = tool && json_get_int(dialogue_asks(turn, "ticket_consent"), "age")
                                      ? tool->recognise(turn)
                                      : NULL;

    return call != NULL;
}

bool finish_ignores_wish(const Turn *turn)
{
    for (guint i = 0; i < turn->steps->len; i++)
        if (tool_find(turn->tools, ((Step *)turn->steps->pdata[i])->tool)->traits &
            (TOOL_HANDS_OVER | TOOL_OPENS_TICKET))
            return false;
    return notes_wants_person(turn) || takes_offer_of_ticket(turn);
}

bool finish_has_finding(const Turn *turn)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        json_object *result = ((Step *)turn->steps->pdata[i])->result;

        if (json_get_bool(result, "confident") || json_get(result, "order"))
            return true;
    }
    return false;
}

bool finish_admit_ignorance(Turn *turn)
{
    g_autofree char *key = g_strconcat("unknown_in.", translation_needed(turn), NULL);

    for (guint i = 0; i < turn->steps->len; i++)
        if (!finding_is_empty(((Step *)turn->steps->pdata[i])->result))
            return false;
    if (!turn->steps->len || !replies_has(key))
        return false;
    replies_add(turn->answer, key, NULL);
    dialogue_offer_ticket(turn, turn->message);
    return true;
}
