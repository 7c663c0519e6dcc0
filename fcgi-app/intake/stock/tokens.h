/* A stock command as products, numbers and words with their parts in the sentence. */
#pragma once

#include "intake/stock/catalogue.h"
#include "intake/stock/lexicon.h"

typedef struct token {
    enum role role;
    const char *kind;  /* by which the grammar knows it */
    const Word *word;  /* its first */
    size_t start, end; /* in the source */
    struct mention mention;
} Token;

/* Some tokens in a row. */
typedef struct span {
    const Token *first, *end;
} Span;

#define SPAN_FOREACH(token, span)                                                                  \
    for (const Token *token = (span).first; token < (span).end; token++) /* NOLINT */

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

/* The command's words, with those that belong to the grammar marked as reserved. */
GArray *command_words(const char *text);

/* An array of Token, which borrows the words and the catalogue. `suppliers` is a list of names. */
GArray *command_tokens(const GArray *words, const GPtrArray *catalogue, json_object *suppliers);

/* The first token with this role, or NULL. */
const Token *span_find(Span span, enum role role);

/* The token `offset` places away, not counting filler. Past either end there is a ROLE_BREAK. */
const Token *span_near(Span span, const Token *token, int offset);

/* Whether one of the tokens is of this kind. */
bool span_has(Span span, const char *kind);

bool span_has_verb(Span span);

bool is_kind(const Token *token, const char *kind);
