/* Takes the mailed code or, in a shop that sends no mail, the address of the order. */
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "base/text.h"
#include "text/email.h"
#include "text/order_number.h"
#include "tools/orders/talk.h"
#include "tools/orders/wording.h"

/* Six digits, perhaps spaced, that are neither the order's own (%s) nor written as an order's. */
#define CODE                                                                                       \
    "(?:\\b%s\\b|(?:\\bord(?:er)?\\W*(?:(?:number|no)\\W*)?|\\b(?!code)\\pL+-|(?<=\\w)(?<!code) "  \
    "#)"                                                                                           \
    "\\d+)(*SKIP)(*FAIL)|(?<!\\w)(\\d(?:[ -]?\\d){5})(?![\\w@]|-\\w)"

static json_object *recognise_code(const char *message, const char *order)
{
    g_autofree char *own = text_find(order, "\\d+");
    g_autofree char *pattern = g_strdup_printf(CODE, own ?: "0");
    g_autofree char *typed = text_find(message, pattern);

    if (!typed)
        return phrases_occur(message, "lacks") && !phrases_have_subject(message, "lacking")
                   ? json_texts("resend_for", order, NULL)
                   : NULL;

    g_auto(GStrv) groups = g_strsplit_set(typed, " -", -1);
    g_autofree char *code = g_strjoinv("", groups);
    return json_texts("code", code, NULL);
}

/* The address is not passed on: the database reads it from the customer's own messages. */
static json_object *recognise_address(const char *message, const char *asked)
{
    g_autofree char *email = email_find(message);
    g_autofree char *number = email ? order_number(message, ORDER_IN_MIND) : NULL;

    return email ? json_texts("order_id", number ?: asked, NULL) : NULL;
}

static json_object *recognise(const Turn *turn)
{
    json_object *code = dialogue_awaited(turn, "code");
    json_object *email = dialogue_asks(turn, "order_email");

    if (code)
        return recognise_code(turn->message, json_get_text(code, "asked"));
    return email ? recognise_address(turn->message, json_get_text(email, "asked")) : NULL;
}

/* The right code goes straight on to what it was asked for. */
static json_object *verify(const struct tool_call *call, json_object *earlier_wish, GError **error)
{
    g_autoptr(json_object) proof = db_call(call->db, "select agent.verify_code($1, $2)",
                                           DB_ARGS(call->turn_id, tool_arg(call, "code")), error);
    json_object *wish = json_get(proof, "wish");

    if (g_strcmp0(json_get_text(proof, "code_is"), "right") != 0)
        return orders_note(call->turn, g_steal_pointer(&proof), earlier_wish);

    json_object *result = wish ? orders_request(call, wish, error)
                               : orders_look_up(call, json_get_text(proof, "asked"), error);
    if (result)
        json_set_text(result, "code_is", "right");
    return result;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    g_autoptr(json_object) wish = json_object_get(json_get(orders_question(call->turn), "wish"));

    if (tool_arg(call, "code"))
        return verify(call, wish, error);
    if (tool_arg(call, "order_id"))
        return orders_look_up(call, tool_arg(call, "order_id"), error);
    return orders_note(call->turn,
                       db_call(call->db, "select agent.resend_code($1, $2)",
                               DB_ARGS(call->turn_id, tool_arg(call, "resend_for")), error),
                       wish);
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
