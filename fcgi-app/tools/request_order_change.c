/* Drafts a cancellation, a new address or a return for the customer to confirm. */
#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wish.h"
#include "tools/orders/wording.h"

#define MEANS_OWN                                                                                  \
    "\\bmy\\b.{0,30}\\b(?:order|purchase|address)|\\b(?:want|like|need|wish) to "                  \
    "(?:cancel|return|send|change)"

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.request_change($1, $2, $3, $4, $5)",
                   DB_ARGS(call->turn_id, tool_arg(call, "order_id"), tool_arg(call, "change"),
                           tool_arg(call, "new_address"), dialogue_can_mail(call->turn)),
                   error);
}

/* The order that the message names or, failing that, plainly means. */
static char *order_in(const Turn *turn, const char *text, json_object *earlier)
{
    const char *const keys[] = {"order", "about", "asked"};
    char *number = wish_order_number(text);
    bool is_latest = text_matches(text, MENTIONS_LATEST);

    if (number || text_matches(text, "^\\W*(?:how|what|where|do you)\\b"))
        return number;
    for (size_t i = 0; !is_latest && i < G_N_ELEMENTS(keys); i++) {
        if (json_get(earlier, keys[i]))
            return g_strdup(json_get_text(earlier, keys[i]));
    }
    /* For a customer who is not yet proven, the reply to this asks for the number. */
    return is_latest || text_matches(turn->message, MEANS_OWN) ? g_strdup(LATEST_ORDER) : NULL;
}

static json_object *wish(const char *order, const char *change, const char *address)
{
    if (!order || !change)
        return NULL;
    return json_texts("order_id", order, "change", change, "new_address", address, NULL);
}

/* Where nobody can be proven, a fault is for a ticket, and a wish with no number for the FAQ. */
static bool is_better_served_otherwise(const Turn *turn, const char *order)
{
    if (turn->services->settings->smtp_url || json_get_bool(turn->context, "is_proven"))
        return false;
    return g_strcmp0(order, LATEST_ORDER) == 0 || text_matches(turn->message, MENTIONS_FAULT);
}

static json_object *recognise(const Turn *turn)
{
    json_object *asked = dialogue_last_result(turn, 1);
    const char *message = turn->message;

    g_autofree char *answer =
        dialogue_awaits(asked, "address") ? wish_address(message, true) : NULL;
    if (answer)
        return wish(json_get_text(asked, "about"), "address", answer);
    if (dialogue_awaits(asked, "number") && json_get(asked, "change")) {
        g_autofree char *number = text_find(message, "[\\w#-]*\\d{3}[\\w-]*");
        if (number)
            return wish(number, wish_change(message) ?: json_get_text(asked, "change"), NULL);
    }

    const char *change = wish_change(message);
    if (!change)
        return NULL;

    g_autofree char *address = g_str_equal(change, "address") ? wish_address(message, false) : NULL;
    g_autoptr(GString) rest = g_string_new(message);

    /* A house number or a postcode is not an order number. */
    if (address)
        g_string_replace(rest, address, "", 1);

    g_autofree char *order = order_in(turn, rest->str, dialogue_last_result(turn, 3));
    return is_better_served_otherwise(turn, order) ? NULL : wish(order, change, address);
}

static const char *const changes[] = {"cancel", "address", "return", NULL};

static const struct tool_param params[] = {
    {.name = "order_id",
     .about = "The order number, or \"" LATEST_ORDER "\".",
     .required = true,
     .max_chars = 64},
    {.name = "change", .required = true, .one_of = changes},
    {.name = "new_address", .about = "Only as the customer typed it.", .max_chars = 300},
    {0},
};

const struct tool tool_request_order_change = {
    .name = "request_order_change",
    .about = "Ask staff to cancel an order, change its address or accept a return.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .answer = wording_answer,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
};
