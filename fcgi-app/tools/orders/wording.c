#include "tools/orders/wording.h"

#include <string.h>

#include "base/text.h"
#include "text/replies.h"

static bool is(json_object *result, const char *key, const char *value)
{
    return g_strcmp0(json_get_text(result, key), value) == 0;
}

static GString *paragraph(GString *out)
{
    return g_string_append(out, out->len && !g_str_has_suffix(out->str, "\n\n") ? "\n\n" : "");
}

/* The sentence `group`.`name`. */
static void add_named(GString *out, const char *group, const char *name, json_object *facts)
{
    g_autofree char *key = g_strconcat(group, ".", name, NULL);

    replies_add(out, key, facts);
}

static void add_fact(GString *out, json_object *order, const char *name)
{
    if (json_get(order, name))
        add_named(g_string_append(out, "\n- "), "order", name, order);
}

static void add_status(GString *out, const char *key, json_object *order)
{
    g_autoptr(json_object) facts = NULL;
    g_autofree char *status = g_strdelimit(g_strdup(json_get_text(order, "status")), "_", ' ');

    json_object_deep_copy(order, &facts, NULL);
    json_set_text(facts, "status", status);
    replies_add(out, key, facts);
}

static void add_order(json_object *order, GString *out)
{
    add_status(out, "order.status", order);
    g_string_append_c(out, '\n');
    JSON_FOREACH (shipment, json_get(order, "shipments")) {
        replies_add(g_string_append(out, "\n- "),
                    json_get(shipment, "carrier") ? "order.tracking_with" : "order.tracking",
                    shipment);
        if (json_get(shipment, "tracking_url"))
            g_string_append_printf(out, ": <%s>", json_get_text(shipment, "tracking_url"));
    }
    add_fact(out, order, "eta");
    add_fact(out, order, "delivered_on");
    add_fact(out, order, "placed_on");
    JSON_FOREACH (item, json_get(order, "items")) {
        if (item_index == 0)
            replies_add(g_string_append(out, "\n- "), "order.items", NULL);
        replies_add(g_string_append(out, item_index ? ", " : ""), "order.item", item);
    }
    add_fact(out, order, "total");
    add_fact(out, order, "refunded");
}

void wording_add_change(json_object *request, GString *out)
{
    add_named(out, "change", json_get_text(request, "change"), request);
    if (json_get(request, "goods"))
        replies_add(out, "change.goods", request);
}

void wording_add_requests(json_object *result, GString *out)
{
    JSON_FOREACH (request, json_get(result, "requests")) {
        replies_add(paragraph(out), "request.yours", NULL);
        wording_add_change(request, out);
        add_named(out, "request", json_get_text(request, "status"), NULL);
        if (json_get(request, "note"))
            replies_add(g_string_append_c(out, ' '), "request.note", request);
        if (json_get(request, "instructions"))
            g_string_append(paragraph(out), json_get_text(request, "instructions"));
    }
}

static void ask_confirmation(json_object *draft, bool with_address, GString *out)
{
    replies_add(out, "request.ask", NULL);
    wording_add_change(draft, out);
    if (with_address && json_get(draft, "address"))
        replies_add(out, "change.to", draft);
    replies_add(out, "request.ask_end", NULL);
    if (json_get_bool(draft, "replaces"))
        replies_add(g_string_append_c(out, ' '), "request.replaces", NULL);
}

static void ask_details(json_object *result, GString *out)
{
    if (!json_get_bool(result, "lacks_items")) {
        replies_add(
            out, is(result, "change", "exchange") ? "request.ask_exchange" : "request.ask_reason",
            NULL);
        return;
    }
    replies_add(out,
                json_get_bool(result, "lacks_reason") ? "request.ask_items_and_reason"
                                                      : "request.ask_items",
                result);
    g_string_append_c(out, '\n');
    JSON_FOREACH (choice, json_get(result, "choices")) {
        g_string_append_printf(out, "\n%zu. ", choice_index + 1);
        text_append_literal(out, json_get_text(choice, "name"));
    }
}

static void ask_number(json_object *result, GString *out)
{
    json_object *orders = json_get(result, "orders");

    if (json_length(orders) == 0) {
        replies_add(out, orders ? "order.ask_number" : "order.not_found", NULL);
        return;
    }
    replies_add(out, "order.ask_which", NULL);
    g_string_append_c(out, '\n');
    JSON_FOREACH (order, orders)
        add_status(g_string_append(out, "\n- "),
                   json_get(order, "placed_on") ? "order.listed_on" : "order.listed", order);
}

static void ask(json_object *result, bool with_address, GString *out)
{
    if (is(result, "awaits", "confirmation"))
        ask_confirmation(result, with_address, out);
    else if (is(result, "awaits", "return_details"))
        ask_details(result, out);
    else if (is(result, "awaits", "postal_address"))
        replies_add(out, "request.ask_address", result);
    else if (is(result, "awaits", "order_number"))
        ask_number(result, out);
    else
        replies_add(out, is(result, "awaits", "code") ? "proof.ask_code" : "proof.ask_email", NULL);
}

char *wording_question(json_object *result)
{
    GString *question = g_string_new(NULL);

    ask(result, true, question);
    return g_string_free(question, FALSE);
}

/* The sentence for a result that one sentence covers, or NULL. */
static const char *sentence_for(json_object *result)
{
    if (is(result, "code_is", "spent"))
        return "proof.code_spent";
    if (is(result, "code_is", "wrong"))
        return "proof.code_wrong";
    if (json_get(result, "sent"))
        return is(result, "sent", "too many") ? "proof.too_many_codes" : "proof.code_just_sent";
    if (is(result, "awaits", "code"))
        return strchr(json_get_text(result, "asked"), '@') ? "proof.code_sent_to_address"
                                                           : "proof.code_sent";
    if (json_get_bool(result, "tried"))
        return "proof.email_wrong";
    if (json_get(result, "cannot_prove"))
        return json_get_bool(result, "lacks_address") ? "proof.impossible_ask_address"
                                                      : "proof.impossible";
    if (json_get(result, "refusal"))
        return "request.refused";
    return json_get(result, "agreed") && !json_get_bool(result, "agreed") ? "request.dropped"
                                                                          : NULL;
}

static void word(json_object *result, bool with_address, GString *out)
{
    if (is(result, "code_is", "right"))
        replies_add(out, "proof.code_right", NULL);
    if (json_get(result, "order"))
        add_order(result, paragraph(out));
    wording_add_requests(result, out);

    if (sentence_for(result)) {
        replies_add(paragraph(out), sentence_for(result), result);
    } else if (json_get(result, "awaits")) {
        ask(result, with_address, paragraph(out));
    } else if (json_get(result, "agreed")) {
        replies_add(paragraph(out), "request.filed", NULL);
        wording_add_change(result, out);
        replies_add(out, "request.filed_end", NULL);
    }
}

void wording_describe(json_object *result, GString *out)
{
    word(result, false, out);
}

void wording_answer(json_object *result, const Turn *turn G_GNUC_UNUSED, GString *out)
{
    word(result, true, out);
}

bool wording_is_binding(json_object *result)
{
    return is(result, "awaits", "confirmation") || is(result, "awaits", "return_details") ||
           json_get(result, "agreed");
}
