#include "tools/orders/wording.h"

#include "base/text.h"
#include "tools/orders/dialogue.h"

static bool is(json_object *result, const char *key, const char *value)
{
    return g_strcmp0(json_get_text(result, key), value) == 0;
}

static void add_fact(GString *out, const char *label, const char *fact)
{
    if (fact) {
        g_string_append(out, label);
        text_append_literal(out, fact);
    }
}

static void describe_order(json_object *order, GString *out)
{
    g_autofree char *status = g_strdelimit(g_strdup(json_get_text(order, "status")), "_", ' ');

    add_fact(out, "Order ", json_get_text(order, "order"));
    g_string_append_printf(out, " is **%s**.\n", status);
    JSON_FOREACH (shipment, json_get(order, "shipments")) {
        add_fact(out, "\n- Tracking number: ", json_get_text(shipment, "tracking_number"));
        add_fact(out, ", with ", json_get_text(shipment, "carrier"));
        if (json_get(shipment, "tracking_url"))
            g_string_append_printf(out, ": <%s>", json_get_text(shipment, "tracking_url"));
    }
    add_fact(out, "\n- Estimated delivery: ", json_get_text(order, "eta"));
    add_fact(out, "\n- Delivered on ", json_get_text(order, "delivered_on"));
    add_fact(out, "\n- Ordered on ", json_get_text(order, "placed_on"));
    JSON_FOREACH (item, json_get(order, "items")) {
        add_fact(out, item_index ? ", " : "\n- Items: ", json_get_text(item, "quantity"));
        add_fact(out, " × ", json_get_text(item, "name"));
    }
    add_fact(out, "\n- Total: ", json_get_text(order, "total"));
}

static void add_change(json_object *request, GString *out)
{
    add_fact(out,
             is(request, "change", "cancel")    ? "cancel order "
             : is(request, "change", "address") ? "change the delivery address of order "
                                                : "accept a return from order ",
             json_get_text(request, "about"));
}

static void describe_request(json_object *request, const char *address, GString *out)
{
    if (json_get(request, "refusal")) {
        add_fact(out, "", json_get_text(request, "refusal"));
        g_string_append(out,
                        " Would you like me to open a ticket, so that our team can look at it?");
    } else if (dialogue_awaits(request, "address")) {
        add_fact(out, "What is the full new delivery address for order ",
                 json_get_text(request, "about"));
        g_string_append_c(out, '?');
    } else if (dialogue_awaits(request, "confirmation")) {
        g_string_append(out, "Shall I ask our team to ");
        add_change(request, out);
        add_fact(out, " to: ", address);
        g_string_append(out, "? Please answer **yes** or **no**.");
    } else if (json_get_bool(request, "agreed")) {
        g_string_append(out, "I have asked our team to ");
        add_change(request, out);
        g_string_append(out, ". Nothing changes until they approve it, and you will be told here.");
    } else {
        g_string_append(out, "All right, I have not asked for any change.");
    }
}

/* These read the same whether the order is a stranger's or does not exist. */
static const char *obstacle(json_object *result)
{
    if (is(result, "code_is", "spent"))
        return "That code is wrong or has expired, and there are no tries left. Send me the order "
               "number again and I will mail a new one.";
    if (is(result, "code_is", "wrong"))
        return "That is not the code. Please check the latest mail and try again.";
    if (dialogue_awaits(result, "code"))
        return "I need to be sure that the order is yours. If we have an order with that number, a "
               "six-digit code is on its way to its e-mail address. Please enter the code here "
               "within 10 minutes.";
    if (dialogue_awaits(result, "email") && json_get_bool(result, "tried"))
        return "I couldn't find an order with that number and that e-mail address. Please check "
               "both against your order confirmation.";
    if (dialogue_awaits(result, "email"))
        return "I need to be sure that the order is yours. Which e-mail address was the order "
               "placed with?";
    if (dialogue_awaits(result, "number"))
        return "What is your order number? You'll find it in your confirmation e-mail.";
    if (json_get_bool(result, "cannot_prove"))
        return "I can't confirm here that the order is yours, so our team has to handle that "
               "change. Would you like me to open a ticket?";
    return "I couldn't find an order with that number. Please check the order number in your "
           "confirmation e-mail and send it again.";
}

static void word(json_object *result, const char *address, GString *out)
{
    if (is(result, "code_is", "right"))
        g_string_append(out, "Thank you, that is the right code.\n\n");

    if (json_get(result, "order"))
        describe_order(result, out);
    else if (json_get(result, "about"))
        describe_request(result, address, out);
    else
        g_string_append(out, obstacle(result));
}

void wording_describe(json_object *result, GString *out)
{
    word(result, NULL, out);
}

void wording_answer(json_object *result, const Turn *turn G_GNUC_UNUSED, GString *out)
{
    word(result, json_get_text(result, "address"), out);
}

bool wording_is_binding(json_object *result)
{
    return dialogue_awaits(result, "confirmation") || json_get(result, "agreed");
}
