/* One clause of a stock command: a product, what happened to it, and to how many. */
#pragma once

#include "intake/stock/direction.h"

typedef struct clause {
    const char *source;
    Span span;
    const Token *product;
    struct action action;
} Clause;

/* In both of these, the error's message is the question to put to the user. */

/* Finds the product, and checks that the clause reports something about it. */
bool clause_check(Clause *clause, GError **error);

/* The row to propose. Its `op` is null if the clause's action is open. */
json_object *clause_row(const Clause *clause, GError **error);
