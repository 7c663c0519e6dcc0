#include "jobs/triage.h"

#include "agent/builtin/reading.h"
#include "agent/phrases.h"
#include "agent/tool.h"

static bool has_intent(const Turn *turn, enum intent intent)
{
    const GPtrArray *requests = reading_of(turn);

    for (guint i = 0; i < requests->len; i++) {
        if (((const Clause *)requests->pdata[i])->intent == intent)
            return true;
    }
    return false;
}

const char *triage_reason(const Turn *turn, struct suspicion suspicion)
{
    /* Of several requests, the first in this order names the ticket. */
    static const struct {
        enum intent intent;
        const char *reason;
    } reasons[] = {
        {INTENT_CANCEL, "cancellation"},    {INTENT_ADDRESS, "address_change"},
        {INTENT_PROBLEM, "problem"},        {INTENT_RETURN, "return"},
        {INTENT_COMPLAINT, "complaint"},    {INTENT_LATE, "order_status"},
        {INTENT_ORDER, "order_status"},     {INTENT_NEWS, "order_status"},
        {INTENT_ALERT, "product_question"},
    };

    if (suspicion.matter == MATTER_DAMAGE &&
        (suspicion.is_sure || has_intent(turn, INTENT_PROBLEM)))
        return "damage";
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        if (has_intent(turn, reasons[i].intent))
            return reasons[i].reason;
    }
    if (suspicion.matter == MATTER_PROBLEM && suspicion.is_sure)
        return "problem";

    const struct tool *catalogue = tool_with(turn->tools, TOOL_FINDS_PRODUCTS);

    if (catalogue && turn_last_step(turn, catalogue->name))
        return "product_question";
    return has_intent(turn, INTENT_QUESTION) && phrases_ask(turn->message) ? "policy_question"
                                                                           : "other";
}

const char *triage_priority(const Turn *turn, const char *subject, const char *reason)
{
    g_autofree char *text = g_strjoin(". ", subject, turn->message, NULL);
    bool is_question = g_str_has_suffix(reason, "_question");

    if (phrases_occur(text, "low"))
        return NULL;
    /* A question may well be about fire or allergies. */
    if (phrases_occur(text, "urgent"))
        return is_question || g_str_equal(reason, "other") ? "high" : "urgent";
    return g_strv_contains((const char *[]){"damage", "problem", "complaint", NULL}, reason)
               ? "high"
               : NULL;
}
