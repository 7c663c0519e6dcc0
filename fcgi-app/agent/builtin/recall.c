/* Looks back through a turn's history. */
#include "agent/builtin/recall.h"

bool recall_answer_said(const Turn *turn, const char *words)
{
    const Message *answer = turn_last_answer(turn);

    return answer && strstr(answer->content, words);
}

const Step *recall_step(const Turn *turn, const char *tool)
{
    const Message *answer = turn_last_answer(turn);

    for (guint i = answer && answer->steps ? answer->steps->len : 0; i-- > 0;) {
        const Step *step = answer->steps->pdata[i];

        if (g_str_equal(step->tool, tool))
            return step;
    }
    return NULL;
}

const char *recall_question(const Turn *turn)
{
    for (guint i = turn->history->len; i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "user"))
            return message->content;
    }
    return turn->message;
}

bool recall_staff_wrote(const Turn *turn)
{
    for (guint i = turn->history->len; i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (!g_str_equal(message->role, "system"))
            return g_str_equal(message->role, "staff");
    }
    return false;
}
