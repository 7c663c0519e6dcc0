/* Text as words, numbers and marks, cut alike whether it is a command or a product's name. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum word_kind {
    WORD_LETTERS,
    WORD_NUMBER,
    WORD_MARK,
};

typedef struct word {
    enum word_kind kind;
    char *text;   /* in lower case, without accents; a number in digits; a unit as its symbol */
    double value; /* of a number */
    size_t start, end; /* in the source */
    bool glued;        /* no space before it, as the W of 65W */
    bool capital;
    bool reserved; /* for the caller to set: it belongs to the grammar, not to a name */
} Word;

/* An array of Word. "Twenty-five" and "two dozen" are one number each; "X15" is two words. */
GArray *words_from(const char *text);

#define word_at(words, index) (&g_array_index(words, Word, index))

/* Whether there is a word at that index and it is this one. */
bool word_is(const GArray *words, size_t index, const char *text);

/* The source text of words `from` up to, but not including, `to`. */
char *words_slice(const char *source, const GArray *words, size_t from, size_t to);
