/*
 * What the order tools share. Their results have one shape, since a proof goes straight on to the
 * look-up or the change that it was asked for. A result's "awaits" names what the customer is to
 * give next: order_number, order_email, code, postal_address, return_details or confirmation.
 *
 * A wish is {order, change, words}, with the rest of a request as it becomes known. It is kept with
 * each question that is asked on the way to a request.
 */
#pragma once

#include "agent/builtin/plan.h"

/* "My last order", for an order_id. */
#define LATEST_ORDER "latest"

/* The open question about an order, or NULL. */
json_object *orders_question(const Turn *turn);

/* The order that the talk has lately been about, or NULL. */
const char *orders_in_mind(const Turn *turn);

/* The message's order number or, where codes can be mailed, its e-mail address. Or NULL. */
char *orders_named(const Turn *turn, const char *text, bool is_awaited);

/* Asks which order is meant. Takes over the wish, which is NULL for a look-up. */
void orders_plan_question(Plan *plan, const char *reply, json_object *wish);

/* Notes in the dialogue what the result is about and what it awaits. Returns the result. */
json_object *orders_note(Turn *turn, json_object *result, json_object *wish);

json_object *orders_look_up(const struct tool_call *call, const char *order, GError **error);

/* Takes a wish as far as the customer's words so far allow, and adds to it what they settle. */
json_object *orders_request(const struct tool_call *call, json_object *wish, GError **error);
