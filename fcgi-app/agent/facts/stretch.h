/* A stretch of an answer, such as a sentence or a clause, read with data/words/answers.txt. */
#pragma once

#include "text/tokens.h"

struct stretch {
    Tokens *tokens;
    int first, end;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `at` is declared here. */
#define STRETCH_FOREACH(at, stretch) for (int at = (stretch).first; (at) < (stretch).end; (at)++)

/* The token after the group's phrase that starts at this token, or 0. */
int phrase_end(Tokens *tokens, int at, const char *group);

/* Where the first of the group's phrases starts, or -1. */
int stretch_find(struct stretch stretch, const char *group);
bool stretch_has(struct stretch stretch, const char *group);

struct stretch stretch_before(struct stretch stretch, int at);
struct stretch stretch_from(struct stretch stretch, int at);

/* The clause of the sentence that holds the token, with the mark or word that ends it. */
struct stretch stretch_clause(struct stretch sentence, int at);

/* Whether the stretch ends in a question mark. */
bool stretch_asks(struct stretch stretch);

/* All of a finished text. */
struct stretch stretch_of(Tokens *tokens);

bool token_ends_sentence(Tokens *tokens, int at);

/* Whether the token is a word that says what a sentence is about, unlike "the" or "thanks". */
bool token_has_subject(const struct token *token);
