/* One clause of a stock command: a product, what happened to it, and to how many. */
#pragma once

#include "intake/stock/tokens.h"

/* In both of these, the error's message is the question to put to the user. */

/* Checks that the product is clear and, if the action is open, that nothing else is. */
bool clause_check(const Clause *clause, GError **error);

/* The row to propose. Its `op` is null if the clause's action is open. */
json_object *clause_row(const Clause *clause, GError **error);
