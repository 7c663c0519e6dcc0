/* Takes the mailed code or, in a shop that sends no mail, the address of the order. */
#include <string.h>

#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

#define ANSWERS_BACK 3 /* A customer may ask something else while the mail is on its way. */

/* Six digits, perhaps spaced, that are neither the order's own (%s) nor written as an order's. */
#define CODE                                                                                       \
    "(?:\\b%s\\b|(?:\\bord(?:er)?\\W*(?:(?:number|no)\\W*)?|\\b(?!code)\\pL+-|(?<=\\w)(?<!code) "  \
    "#)"                                                                                           \
    "\\d+)(*SKIP)(*FAIL)|(?<!\\w)(\\d(?:[ -]?\\d){5})(?![\\w@]|-\\w)"
#define LACKS_CODE                                                                                 \
    "\\bre-?send\\b|\\b(?:new|another|no) code\\b|\\bsend (?:it |the code )?again\\b|"             \
    "(?:n['’]?t|\\bnot|\\bnever) (?:\\w+ ){1,2}(?:code|e-?mail|mail)\\b|"                        \
    "\\b(?:code|e-?mail) (?:\\w+n['’]t|(?:\\w+ )?not|never) (?:arrive|come|came)"
#define NUMBER_OUTSIDE_ADDRESS "(?<![^\\s,;(])[\\w#-]*\\d{3}[\\w-]*+(?![\\w.%+'-]*@)"

static json_object *recognise_code(const char *message, const char *order)
{
    g_autofree char *own = text_find(order, "\\d+");
    g_autofree char *pattern = g_strdup_printf(CODE, own ?: "0");
    g_autofree char *typed = text_find(message, pattern);

    if (!typed)
        return text_matches(message, LACKS_CODE) ? json_texts("resend_for", order, NULL) : NULL;

    g_auto(GStrv) groups = g_strsplit_set(typed, " -", -1);
    g_autofree char *code = g_strjoinv("", groups);
    return json_texts("code", code, NULL);
}

/* The address is not passed on: the database reads it from the customer's own messages. */
static json_object *recognise_address(const char *message, const char *asked)
{
    g_autofree char *email = text_find_email(message);
    g_autofree char *number = email ? text_find(message, NUMBER_OUTSIDE_ADDRESS) : NULL;

    return email && (number || asked) ? json_texts("order_id", number ?: asked, NULL) : NULL;
}

static json_object *recognise(const Turn *turn)
{
    json_object *earlier = dialogue_last_result(turn, ANSWERS_BACK);
    const Message *last = turn_last_answer(turn);

    if (dialogue_awaits(earlier, "code"))
        return recognise_code(turn->message, json_get_text(earlier, "asked"));
    if (dialogue_awaits(earlier, "email"))
        return recognise_address(turn->message, json_get_text(earlier, "asked"));
    if (last && strstr(last->content, "your order number?") && !json_get(earlier, "change"))
        return recognise_address(turn->message, NULL);
    return NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    if (tool_arg(call, "resend_for"))
        return db_call(call->db, "select agent.resend_code($1, $2)",
                       DB_ARGS(call->turn_id, tool_arg(call, "resend_for")), error);
    if (!tool_arg(call, "code"))
        return dialogue_look_up(call, tool_arg(call, "order_id"), error);
    return db_call(call->db, "select agent.verify_code($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "code")), error);
}

static const struct tool_param params[] = {
    {.name = "code"},
    {.name = "resend_for"},
    {.name = "order_id"},
    {0},
};

const struct tool tool_verify_ownership = {
    .name = "verify_ownership",
    .about = "Check the customer's proof that an order is theirs.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .answer = wording_answer,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
    .by_router = true,
};
