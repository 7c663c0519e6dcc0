/*
 * Has a model reword, so that the built-in planner can serve a customer who writes in another
 * language or in other words than the shop. The model decides nothing, and states nothing.
 */
#pragma once

#include "agent/turn.h"

/* Whether a foreign message has yet to lead to a search, an action or an order. */
bool interpreter_is_needed(const Turn *turn);

/*
 * From now on the planner reads a foreign message in translation. Any other gets a `restatement`.
 * False only if the model is down.
 */
bool interpreter_read(Turn *turn, GError **error);

/*
 * Says above the planner's answer, in the customer's language, that it is in English. It is not
 * translated: in a small model's hands linen becomes wool, and "shipped" becomes "delivered".
 */
void interpreter_apologise(Turn *turn);
