/* Says where an order is. What this customer may learn of it is agent.order_status's decision. */
#include "agent/tool.h"
#include "base/text.h"

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.order_status($1, $2, $3)",
                   DB_ARGS(call->turn_id, tool_arg(call, "order_id"),
                           call->turn->services->settings->order_lookup),
                   error);
}

static void describe_shipment(json_object *shipment, GString *out)
{
    const char *carrier = json_get_text(shipment, "carrier");
    const char *link = json_get_text(shipment, "tracking_url");

    g_string_append(out, "\n- Tracking number: ");
    text_append_literal(out, json_get_text(shipment, "tracking_number"));
    if (carrier) {
        g_string_append(out, ", with ");
        text_append_literal(out, carrier);
    }
    if (link)
        g_string_append_printf(out, ": <%s>", link);
}

/* The number that was asked for is not repeated: it is the model's word, and supports nothing. */
static void describe(json_object *result, GString *out)
{
    const char *eta = json_get_text(result, "eta");
    const char *delivered = json_get_text(result, "delivered_on");

    if (json_get_bool(result, "needs_proof")) {
        g_string_append(out, "I can talk about an order only with the person who placed it.");
        return;
    }
    if (!json_get(result, "order")) {
        g_string_append(out, "I couldn't find an order with that number. Please check the order "
                             "number in your confirmation e-mail and send it again.");
        return;
    }

    g_autofree char *status = g_strdelimit(g_strdup(json_get_text(result, "status")), "_", ' ');
    g_string_append(out, "Order ");
    text_append_literal(out, json_get_text(result, "order"));
    g_string_append_printf(out, " is **%s**.\n", status);
    JSON_FOREACH (shipment, json_get(result, "shipments"))
        describe_shipment(shipment, out);
    if (eta)
        g_string_append_printf(out, "\n- Estimated delivery: %s", eta);
    if (delivered)
        g_string_append_printf(out, "\n- Delivered on %s", delivered);
}

static const struct tool_param params[] = {
    {.name = "order_id",
     .about = "The order number, exactly as the customer gave it.",
     .required = true,
     .max_chars = 64},
    {0},
};

const struct tool tool_check_order_status = {
    .name = "check_order_status",
    .about = "Look up an order's status, tracking and delivery date by its number.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = describe,
};
