/* One clause of a stock command: a product, what happened to it, and to how many. */
#pragma once

#include "intake/stock/catalogue.h"
#include "intake/stock/lexicon.h"

/* A word or phrase with its part in the sentence. */
typedef struct token {
    enum role role;
    const Word *word;  /* its first */
    size_t start, end; /* in the source */
    struct mention mention;
} Token;

struct action {
    const char *op; /* add, remove or set; NULL if the clause names none */
    const char *cause;
    bool empties; /* sets to zero, and takes no number */
};

typedef struct clause {
    const char *source;
    const Token *tokens;
    size_t count;
    const Token *product;
    struct action action;
    bool verb_follows; /* as in "two chargers broke" */
} Clause;

bool role_is_verb(enum role role);

/* In both of these, the error's message is the question to put to the user. */

/* Finds the product and the action. Leaves action.op NULL for a neighbour to supply. */
bool clause_read(Clause *clause, GError **error);

/* The row to propose, once the clause has an action. */
json_object *clause_row(const Clause *clause, GError **error);
