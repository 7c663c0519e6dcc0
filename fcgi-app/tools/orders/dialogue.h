/*
 * What the four order tools share. Their results have one shape, since a proof goes straight on to
 * the lookup or the change that it was asked for. A result's "awaits" names what the customer is
 * to give next: number, code, email, address or confirmation.
 */
#pragma once

#include "agent/tool.h"

/* "My last order", for an order_id. */
#define LATEST_ORDER "latest"
#define MENTIONS_LATEST "\\b(?:last|latest|newest|recent) (?:order|purchase|one)\\b"
#define MENTIONS_FAULT                                                                             \
    "broken|damaged|faulty|defect|missing|wrong (?!address)|not work|n.t work|ticket"

/* The latest result of an order tool among the last `answers` answers, or NULL. */
json_object *dialogue_last_result(const Turn *turn, int answers);

bool dialogue_awaits(json_object *result, const char *what);

/* An SQL argument: whether codes can be mailed. */
const char *dialogue_can_mail(const Turn *turn);

json_object *dialogue_look_up(const struct tool_call *call, const char *number, GError **error);
