/* Drafts a cancellation, a new address or a return for the customer to confirm. It changes nothing.
 */
#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

#define WANTS_ADDRESS                                                                              \
    "\\b(?:(?:change|update|correct|wrong|new|different)\\b.{0,40}\\baddress|address\\b.{0,40}"    \
    "\\bwrong)"
#define NOT_A_WISH                                                                                 \
    "\\b(?:policy|fee|window|how long|(?:don'?t|do not|not to|never|no longer|didn'?t) "           \
    "(?:want to |wish to |need to )?(?:cancel|return|change))"
#define ORDER_NUMBER                                                                               \
    "((?:\\b[a-z]{1,5}-?|#)\\d{4,}[\\w-]*|\\b(?:order|ord)\\W{1,3}(?:(?:number|no)\\W{1,3})?\\d{"  \
    "3,}[\\w-]*)"
#define NEW_ADDRESS "\\baddress\\b.*?(?:\\bto\\b|\\bis\\b|:)[\\s:]*(\\S.{8,}?)[\\s.]*$"

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.request_change($1, $2, $3, $4, $5)",
                   DB_ARGS(call->turn_id, tool_arg(call, "order_id"), tool_arg(call, "change"),
                           tool_arg(call, "new_address"), dialogue_can_mail(call->turn)),
                   error);
}

static const char *change_in(const char *message)
{
    if (!text_matches(message, MENTIONS_CHANGE) || text_matches(message, NOT_A_WISH))
        return NULL;
    if (text_matches(message, WANTS_ADDRESS))
        return "address";
    if (text_matches(message, "\\bcancel\\b"))
        return "cancel";
    return text_matches(message, "\\breturn\\b|\\bback\\b") ? "return" : NULL;
}

/* The order that the message names or, failing that, plainly means. */
static char *order_in(const Turn *turn, const char *text, json_object *earlier)
{
    const char *const keys[] = {"order", "about", "asked"};
    char *number = text_find(text, ORDER_NUMBER);
    bool is_latest = text_matches(text, MENTIONS_LATEST);

    if (number || text_matches(text, "^\\W*(?:how|what|where|do you)\\b"))
        return number;
    for (size_t i = 0; !is_latest && i < G_N_ELEMENTS(keys); i++) {
        if (json_get(earlier, keys[i]))
            return g_strdup(json_get_text(earlier, keys[i]));
    }
    /* For a customer who is not yet proven, the reply to this asks for the number. */
    bool is_own = text_matches(turn->message, "\\bmy\\b.{0,30}\\b(?:order|purchase|address)");
    return is_latest || is_own ? g_strdup(LATEST_ORDER) : NULL;
}

static json_object *wish(const char *order, const char *change, const char *address)
{
    if (!order || !change)
        return NULL;
    return json_texts("order_id", order, "change", change, "new_address", address, NULL);
}

static json_object *recognise(const Turn *turn)
{
    json_object *asked = dialogue_last_result(turn, 1);
    const char *message = turn->message;

    /* Where nobody can be proven, the planner opens a ticket instead. */
    if (!turn->services->settings->smtp_url && !json_get_bool(turn->context, "is_proven"))
        return NULL;
    if (dialogue_awaits(asked, "address") && text_matches(message, "^(?=[^?]*$).*[\\d,]"))
        return wish(json_get_text(asked, "about"), "address", message);
    if (dialogue_awaits(asked, "number") && json_get(asked, "change")) {
        g_autofree char *number = text_find(message, "[\\w#-]*\\d{3}[\\w-]*");
        return wish(number, json_get_text(asked, "change"), NULL);
    }

    const char *change = change_in(message);
    if (!change)
        return NULL;

    g_autofree char *address = text_find(message, NEW_ADDRESS);
    if (address && !text_matches(address, "[\\d,]"))
        g_clear_pointer(&address, g_free);

    /* A house number or a postcode is not an order number. */
    g_autofree char *rest =
        address ? g_strndup(message, g_strrstr(message, address) - message) : g_strdup(message);
    g_autofree char *order = order_in(turn, rest, dialogue_last_result(turn, 3));
    return wish(order, change, address);
}

static const char *const changes[] = {"cancel", "address", "return", NULL};

static const struct tool_param params[] = {
    {.name = "order_id", .about = "The order number.", .required = true, .max_chars = 64},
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
