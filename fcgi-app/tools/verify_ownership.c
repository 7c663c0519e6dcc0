/* Takes the mailed code or, in a shop that sends no mail, the address of the order. */
#include <string.h>

#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

#define ANSWERS_BACK 3 /* A customer may ask something else while the mail is on its way. */

/* Six digits that are not written as an order number is. */
#define CODE "(?<![\\w#-])(?<!ord |order |number )(\\d{3}[ -]?\\d{3})(?![\\w@-])"
#define NUMBER_OUTSIDE_ADDRESS "(?<!\\S)[^\\s@]*?(\\d{3,})[^\\s@]*(?!\\S)"

static json_object *recognise_code(const char *message, const char *order)
{
    g_autofree char *code = text_find(message, CODE);

    if (code && strlen(code) > 6)
        memmove(code + 3, code + 4, 4);
    return code && !strstr(order, code) ? json_texts("code", code, NULL) : NULL;
}

/* The address is not passed on: the database reads it from the customer's own messages. */
static json_object *recognise_address(const char *message, const char *order)
{
    g_autofree char *email = text_find_email(message);
    g_autofree char *number = email ? text_find(message, NUMBER_OUTSIDE_ADDRESS) : NULL;

    return email && (!number || strstr(order, number)) ? json_texts("order_id", order, NULL) : NULL;
}

static json_object *recognise(const Turn *turn)
{
    json_object *earlier = dialogue_last_result(turn, ANSWERS_BACK);

    if (dialogue_awaits(earlier, "code"))
        return recognise_code(turn->message, json_get_text(earlier, "asked"));
    if (dialogue_awaits(earlier, "email"))
        return recognise_address(turn->message, json_get_text(earlier, "asked"));
    return NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    if (!tool_arg(call, "code"))
        return dialogue_look_up(call, tool_arg(call, "order_id"), error);
    return db_call(call->db, "select agent.verify_code($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "code")), error);
}

static const struct tool_param params[] = {{.name = "code"}, {.name = "order_id"}, {0}};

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
