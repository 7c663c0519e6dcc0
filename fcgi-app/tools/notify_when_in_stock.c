/* Takes a customer's wish to hear when a product is back. Only their own words can ask for mail. */
#include <string.h>

#include "agent/tool.h"
#include "base/text.h"

#define NAME "notify_when_in_stock"
#define TELL_ME                                                                                    \
    "\\b(?:(?:let me know|(?:tell|notify|alert|e-?mail|mail|message|ping|inform|contact|remind) "  \
    "me|"                                                                                          \
    "(?:be|get) (?:told|notified|alerted|informed|e-?mailed)|(?:send me|get) an? "                 \
    "(?:e-?mail|mail|message|alert|notification)))\\b"
#define GET_MORE "(?:get|have) more(?! (?:info|news|detail|update|time|to ))"
#define RETURNS                                                                                    \
    "(?:back(?: in(?: stock)?)?|in stock|available|re-?stock(?:ed)?|comes? in|in again|" GET_MORE  \
    ")\\b"
#define WHEN "\\b(?:when|once|as soon as|whenever|the moment) "
#define WISH                                                                                       \
    TELL_ME ".{0,90}?" WHEN ".{0,80}?" RETURNS "|" WHEN ".{0,80}?" RETURNS ".{0,20}?" TELL_ME      \
            "|\\b(?:back[- ]in[- ]stock|restock) "                                                 \
            "(?:alert|notification|e-?mail)|\\bwait(?:ing)?[- ]?list"
#define SUBJECT WHEN "(.{1,80}?)(?:'s|’s| is| are| will be| comes?| gets?| becomes?)? " RETURNS
#define OBJECT WHEN "you (?:re-?stock|" GET_MORE "(?: of)?) (?!in\\b)([^.,?!]{1,80})"
#define WANTS_TO_KNOW "\\b(?:like|want|love) to (?:know|hear) " WHEN ".{0,80}?" RETURNS
#define WISH_AFTER_OFFER TELL_ME ".{0,40}?" WHEN "(?:it|they|that|you)\\b"
#define SOMETHING_ELSE                                                                             \
    "\\b(?:don[’']?t|do not|never|stop|no "                                                      \
    "need|order|parcel|package|refund|money|ticket|agent|human|someone|person|staff|team)\\b|"     \
    "\\bORD-"
#define YES                                                                                        \
    "^\\W*(?:yes|yeah|yep|sure|ok(?:ay)?|please(?: do)?)\\b(?:\\W+(?:please|thanks|thank "         \
    "you|do))*\\W*$|^.{0,20}" TELL_ME "(?:\\W+(?:please|then|thanks))*\\W*$"

static bool has_sold_out(json_object *result)
{
    JSON_FOREACH (product, json_get(result, "products"))
        if (!json_get_bool(product, "in_stock"))
            return true;
    return false;
}

/* The last step of the last answer, if it left the customer with something sold out. */
static const Step *open_offer(const Turn *turn)
{
    const Message *last = turn_last_answer(turn);
    const Step *step = last && last->steps->len ? last->steps->pdata[last->steps->len - 1] : NULL;

    if (!step || (!g_str_equal(step->tool, NAME) && !g_str_equal(step->tool, "get_product_info")))
        return NULL;
    return has_sold_out(step->result) ? step : NULL;
}

/* Spares most turns the regular expressions. */
static bool may_wish(const char *message)
{
    static const char *const of_stock[] = {"back",  "stock", "available", "wait",
                                           "again", "come",  "more",      NULL};
    static const char *const of_telling[] = {" me",  "notif",  "alert", "mail",
                                             "told", "inform", "@",     NULL};

    return text_holds_any(message, of_stock) && text_holds_any(message, of_telling);
}

static bool takes_offer(const Turn *turn, const char *email)
{
    if (text_matches(turn->message, WISH_AFTER_OFFER))
        return true;
    if (email)
        return strlen(turn->message) < strlen(email) + 60 || text_matches(turn->message, TELL_ME);
    return text_matches(turn->message, YES) &&
           (text_matches(turn_last_answer(turn)->content, "let you know|notify you") ||
            text_matches(turn->message, TELL_ME));
}

static json_object *recognise(const Turn *turn)
{
    const char *message = turn->message;
    bool is_offered = open_offer(turn);

    /* Without mail there is nothing to promise. */
    if (!turn->services->settings->smtp_url || (!is_offered && !may_wish(message)))
        return NULL;

    g_autofree char *email = text_find_email(message);
    g_autofree char *words = g_strdup(message);
    char *address = email ? strcasestr(words, email) : NULL;

    /* An address is no part of the sentence: "orders@" speaks of no order. */
    if (address)
        memset(address, ' ', strlen(email));

    /* With no address, "I'd like to know when it is back" asks for the date. */
    bool wishes = text_matches(words, WISH) || (email && text_matches(words, WANTS_TO_KNOW));

    if (!(wishes || (is_offered && takes_offer(turn, email))) ||
        text_matches(words, SOMETHING_ELSE))
        return NULL;

    g_autofree char *subject =
        wishes ? text_find(words, OBJECT) ?: text_find(words, SUBJECT) : NULL;
    bool is_pronoun =
        !subject ||
        text_matches(subject,
                     "^(?:it|they|that|this|these|those|you)\\b(?! (?:have|get) (?:the|a) )");

    const char *product = !is_pronoun ? subject : is_offered ? NULL : words;

    return json_texts("email", email, "product_name", product, NULL);
}

static json_object *run(const struct tool_call *call, GError **error)
{
    const Step *about = open_offer(call->turn) ?: turn_last_step(call->turn, "get_product_info");

    return db_call(call->db, "select agent.watch_stock($1, $2, $3, $4)",
                   DB_ARGS(call->turn_id, tool_arg(call, "product_name"),
                           about ? json_dump(about->result) : NULL, tool_arg(call, "email")),
                   error);
}

static void append_names(json_object *products, GString *out)
{
    JSON_FOREACH (product, products) {
        g_string_append(out, product_index ? " or **" : "**");
        text_append_literal(out, json_get_text(product, "name"));
        g_string_append(out, "**");
    }
}

static void describe(json_object *result, GString *out)
{
    json_object *products = json_get(result, "products"), *in_stock = json_get(result, "in_stock");
    const char *email = json_get_text(result, "email");

    if (json_length(products) == 0 && json_length(in_stock) > 0) {
        append_names(in_stock, out);
        g_string_append(out, " is in stock now, so there is no need to wait.");
    } else if (json_length(products) == 0) {
        g_string_append(out,
                        "Which product are you waiting for? Ask me about it, and if it is out of "
                        "stock I can tell you when it is back.");
    } else if (!email) {
        g_string_append(out, "Gladly. Which e-mail address should I write to when ");
        append_names(products, out);
        g_string_append(out, " is back in stock?");
    } else {
        g_string_append(out, "We will send one message to ");
        text_append_literal(out, email);
        g_string_append(out, " when ");
        append_names(products, out);
        g_string_append(out, " is back in stock.");
    }
}

static const struct tool_param params[] = {
    {.name = "product_name", .about = "The product, unless it is the one just spoken of."},
    {.name = "email", .about = "The customer's address.", .max_chars = 254},
    {0},
};

const struct tool tool_notify_when_in_stock = {
    .name = NAME,
    .about = "Mail the customer once, when a sold-out product is back.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .recognise = recognise,
    .by_router = true,
};
