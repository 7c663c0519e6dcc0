/* Whether a word that was said stands for a word of a product's name. */
#pragma once

#include "intake/stock/words.h"

/* Some words of the text that stand for some words of a name. */
struct pairing {
    size_t said, named; /* how many of each */
    size_t at;          /* where in the name */
    bool is_typo;
};

enum tolerance {
    EXACT,
    JOINED,
    TYPO,
    CLIPPED
};

/* The words of a name, without marks and at most 64 of them, so that a bit can stand for each. */
GArray *split_name(const char *text);

/* Pairs word `i` with a word of the name that is not `used`, as strictly as it can. */
bool pair_up(const GArray *words, size_t i, const GArray *name, guint64 used, enum tolerance most,
             struct pairing *pair);

/* Whether the number at `i` brings its unit along, as in "65 W" or "27 inch". */
bool has_its_unit(const GArray *words, size_t i, const GArray *name, size_t at);

guint64 bits(size_t from, size_t count);
