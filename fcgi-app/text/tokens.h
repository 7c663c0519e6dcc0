/*
 * Text as a reader sees it once rendered: words, digits, marks and links, with emphasis, entities,
 * invisible characters and odd forms of digits folded away. The text may arrive in pieces.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum token_type {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_DIGITS,
    TOKEN_MARK, /* any other character, a line break included */
    TOKEN_LINK,
    TOKEN_EMAIL,
};

enum word_shape {
    SHAPE_LOWER,
    SHAPE_CAPITALISED,
    SHAPE_MIXED, /* iPhone, TabPro */
    SHAPE_UPPER,
};

struct token {
    enum token_type type;
    enum word_shape shape;
    bool glued;        /* no space parts it from the token before */
    const char *text;  /* in lower case */
    size_t start, end; /* the run of non-blank text that holds it, as offsets in `raw` */
};

typedef struct tokens {
    GString *raw;
    GArray *list;
    GStringChunk *texts;
    size_t run_start; /* what follows in `raw` is a run that may still grow */
    size_t read;
    bool ended;
    bool starved; /* someone asked for a token that has yet to arrive */
} Tokens;

Tokens *tokens_new(void);
void tokens_free(Tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

void tokens_append(Tokens *tokens, const char *text, gssize length);
void tokens_end(Tokens *tokens);

/* A TOKEN_END outside the list. Reaching past the end of unfinished text sets `starved`. */
const struct token *token_at(Tokens *tokens, int at);

/* The token, if it is glued to the one before, or else a TOKEN_END. It never has to wait. */
const struct token *token_glued(Tokens *tokens, int at);

/* Whether the token is one of the space-separated words. */
bool token_is(const struct token *token, const char *words);

/* The position of the token among the space-separated words, or -1. */
int token_rank(const struct token *token, const char *words);

/* Whether one of the words stands before the token in its clause. */
bool tokens_clause_has(Tokens *tokens, int at, const char *words);

/* The words and digits of the tokens from `first` up to `end`, run together. */
const char *tokens_join(Tokens *tokens, int first, int end);
