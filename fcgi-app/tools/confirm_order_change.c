/* Turns a draft into a proposal on the customer's own yes. No model can give that for them. */
#include <string.h>

#include "agent/assent.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "text/wordlist.h"
#include "tools/orders/returns.h"
#include "tools/orders/talk.h"
#include "tools/orders/wording.h"

/* The words that a yes may repeat. With any others, as in "yes, but the other one", it is no yes.
 */
static char *echo_of(json_object *wish)
{
    g_autofree char *verbs =
        g_strjoinv(" ", (char **)wordlist_phrases("dialogue", json_get_text(wish, "change")));

    return g_strjoin(" ", verbs, json_get_text(wish, "order"), json_get_text(wish, "address"),
                     NULL);
}

/* "No, I want to return it" and "no, it's number 14" are for another tool. */
static bool wants_else(const Turn *turn, json_object *wish)
{
    static const char *const wishes[] = {"cancel", "address", "return", "exchange", "person"};

    for (size_t i = 0; i < G_N_ELEMENTS(wishes); i++)
        if (!g_str_equal(wishes[i], json_get_text(wish, "change")) &&
            phrases_occur(turn->message, wishes[i]))
            return true;
    if (strpbrk(turn->message, "0123456789?"))
        return true;

    g_autoptr(json_object) lines = returns_pick(json_get(wish, "choices"), turn->message, false);

    return lines && !json_object_equal(lines, json_get(wish, "lines"));
}

static json_object *recognise(const Turn *turn)
{
    json_object *wish = json_get(dialogue_asks(turn, "confirmation"), "wish");
    if (!wish)
        return NULL;

    g_autofree char *echo = echo_of(wish);
    enum assent assent = assent_read(turn->message, echo);
    /* After a side question, "ok" may only acknowledge its answer. */
    bool is_fresh = json_get_int(dialogue_question(turn), "age") == 1;

    if (assent == ASSENT_CLEAR_YES || (assent == ASSENT_MILD && is_fresh))
        return json_texts("answer", "yes", NULL);
    if (assent == ASSENT_NO && !wants_else(turn, wish))
        return json_texts("answer", "no", NULL);
    return NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    g_autoptr(json_object) wish = json_object_get(json_get(dialogue_question(call->turn), "wish"));
    json_object *result = db_call(call->db, "select agent.confirm_change($1, $2)",
                                  DB_ARGS(call->turn_id, tool_arg(call, "answer")), error);

    dialogue_settle(call->turn, "confirmation");
    if (json_get_bool(result, "agreed") && !json_get(result, "refusal"))
        dialogue_set_about(call->turn, "request", json_object_get(wish));
    return orders_note(call->turn, result, wish);
}

static const struct tool_param params[] = {{.name = "answer", .required = true}, {0}};

const struct tool tool_confirm_order_change = {
    .name = "confirm_order_change",
    .about = "Record the customer's yes or no to a change.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
    .by_router = true,
};
