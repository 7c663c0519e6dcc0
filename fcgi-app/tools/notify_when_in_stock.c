/* Takes a customer's wish to hear when a product is back. Only their own words can ask for mail. */
#include "agent/assent.h"
#include "agent/builtin/plan.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "agent/search/finding.h"
#include "text/email.h"
#include "text/replies.h"

static bool has_sold_out(json_object *products)
{
    JSON_FOREACH (product, products)
        if (json_get(product, "in_stock") && !json_get_bool(product, "in_stock"))
            return true;
    return false;
}

/* Whether the previous answer left the customer with something sold out. */
static bool is_offered(const Turn *turn)
{
    return dialogue_asks(turn, "alert_email") ||
           (dialogue_age(turn, "products") == 1 && has_sold_out(dialogue_about(turn, "products")));
}

static bool takes_offer(const Turn *turn, const char *email)
{
    enum assent assent = assent_read(turn->message, NULL);

    if (!is_offered(turn) || assent == ASSENT_NO || dialogue_asks(turn, "ticket_consent"))
        return false;
    if (email)
        return assent != ASSENT_NONE || !phrases_have_subject(turn->message, "alerting");
    return assent == ASSENT_CLEAR_YES &&
           json_get_int(dialogue_asks(turn, "alert_email"), "age") == 1;
}

/* The catalogue settles it: "when you have more lamps" is a wish, and "more information" is none.
 */
static bool is_wish(const Turn *turn, const char *product, const char *email)
{
    bool is_plain = reading_find(turn, INTENT_ALERT) != NULL;

    if (!*product)
        return is_plain;
    if (!is_plain && !(email && phrases_occur(turn->message, "tell me") &&
                       phrases_occur(turn->message, "as soon as")))
        return false;
    if (is_plain && is_offered(turn))
        return true;

    g_autoptr(json_object) named = finding_named((Turn *)turn, product, NULL);
    json_object *products = json_get(named, "products");

    return is_plain ? json_length(products) > 0
                    : json_get_bool(named, "exact") && has_sold_out(products);
}

static json_object *recognise(const Turn *turn)
{
    /* Without mail there is nothing to promise. */
    if (!turn_can_mail(turn))
        return NULL;

    g_autofree char *email = email_find(turn->message);
    g_auto(GStrv) subject = phrases_subject(turn->message, "alerting");
    g_autofree char *product = g_strjoinv(" ", subject);
    /* The words spare most turns the reading. */
    bool wishes = (email || phrases_occur(turn->message, "tell me")) &&
                  !phrases_occur(turn->message, "declines") && is_wish(turn, product, email);

    if (!wishes && !takes_offer(turn, email))
        return NULL;
    return json_texts("email", email, "product_name", wishes ? product : "", NULL);
}

/* Only for a shop that cannot send mail. Elsewhere the router has already run this tool. */
static bool plan(Plan *plan, const Clause *request)
{
    if (request->intent != INTENT_ALERT || !request->is_sure || turn_can_mail(plan->turn))
        return false;
    plan_search_aside(plan, request->text);
    plan_offer_ticket(plan, "alert.cannot");
    return true;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    Turn *turn = call->turn;
    const char *name = tool_arg(call, "product_name");
    g_autoptr(json_object) named = name ? finding_named(turn, name, error) : NULL;
    json_object *products = json_get(dialogue_awaited(turn, "alert_email"), "products")
                                ?: dialogue_about(turn, "products");

    if (name && !named)
        return NULL;
    if (json_length(json_get(named, "products")) > 0 &&
        (json_get_bool(named, "exact") || !products))
        products = json_get(named, "products");

    json_object *result = db_call(
        call->db, "select agent.watch_stock($1, $2, $3)",
        DB_ARGS(call->turn_id, products ? json_dump(products) : NULL, tool_arg(call, "email")),
        error);

    dialogue_settle(turn, "alert_email");
    if (json_length(json_get(result, "products")) > 0 && !json_get(result, "email")) {
        dialogue_await(turn, "alert_email", NULL);
        json_set(dialogue_question(turn), "products",
                 json_object_get(json_get(result, "products")));
    }
    return result;
}

static void describe(json_object *result, GString *out)
{
    json_object *sold_out = json_get(result, "products");
    const char *email = json_get_text(result, "email");
    g_autoptr(GString) names = g_string_new(NULL);

    JSON_FOREACH (product, json_length(sold_out) > 0 ? sold_out : json_get(result, "in_stock")) {
        if (product_index > 0)
            replies_add(names, "alert.or", NULL);
        g_string_append(names, json_get_text(product, "name"));
    }

    const char *reply = names->len == 0              ? "alert.ask_product"
                        : json_length(sold_out) == 0 ? "alert.in_stock"
                        : email                      ? "alert.saved"
                                                     : "alert.ask_email";

    replies_add_with(out, reply, "names", names->str, "email", email, NULL);
}

static const struct tool_param params[] = {
    {.name = "product_name", .about = "The product, unless it is the one just spoken of."},
    {.name = "email", .about = "The customer's address.", .max_chars = 254},
    {0},
};

const struct tool tool_notify_when_in_stock = {
    .name = "notify_when_in_stock",
    .about = "Mail the customer once, when a sold-out product is back.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
    .recognise = recognise,
    .plan = plan,
    .by_router = true,
};
