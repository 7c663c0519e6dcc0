/* One clause of a stock command: a product, what happened to it, and to how many. */
#pragma once

#include "intake/stock/tokens.h"

struct action {
    const char *op; /* add, remove or set; NULL if the words do not settle it */
    const char *cause;
    bool empties; /* sets to zero, and takes no number */
};

typedef struct clause {
    const char *source;
    Span span;
    const Token *product;
    struct action action;
} Clause;

/* In both of these, the error's message is the question to put to the user. */

/* Checks that the product is clear and, if the action is open, that nothing else is. */
bool clause_check(const Clause *clause, GError **error);

/* The row to propose. Its `op` is null if the clause's action is open. */
json_object *clause_row(const Clause *clause, GError **error);
