/* Numbers as people write and say them: 1,299.00, 1.299,00, 1,00,000, twenty-five, half a dozen. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * Whether the first `length` bytes are one number with this decimal mark. Every other mark must
 * part groups of three digits, or India's groups of two before the last three.
 */
bool number_fits(const char *digits, size_t length, char decimal_mark);

struct number {
    double value;
    size_t length; /* in bytes; 0 if the text does not start with a digit */
    int decimals;  /* how many digits follow the decimal mark */
};

/*
 * The longest number at the start of the text, without a sign. `usual_mark` is the decimal mark to
 * assume where both would fit, as in 1,299. So 0,500 is a half whichever it is, and of "25,2026,7"
 * only 25,2026 is read.
 */
struct number number_read(const char *text, char usual_mark);

/* The decimal mark of a document: the one that more often stands before exactly two digits. */
char number_usual_mark(const char *text);

/* The shortest decimal form, to six places. */
char *number_format(double value);

/* The caller's words in lower case, a hyphen being one of them. Past the last, `at` gives "". */
struct word_source {
    const char *(*at)(void *words, int index);
    void *words;
};

struct spelled_number {
    double value;
    int end; /* the index after its last word; 0 if there is no number */
    bool is_ordinal;
};

/* The English number that starts at a word: "a hundred and five", "twenty-first", "half a". */
struct spelled_number number_read_spelled(struct word_source source, int start);

/* Goes on from digits that end before word `next`: "3 dozen", "2 and a half". */
struct spelled_number number_read_after(struct word_source source, int next, double digits);

/* The value of one word from "zero" to "ninety" that is no ordinal, or -1. */
int number_of_word(const char *word);
