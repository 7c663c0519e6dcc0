/* What a number counts or measures, by data/words/units.txt and measures.txt. */
#pragma once

#include <stdbool.h>

enum unit {
    UNIT_NONE,
    UNIT_PIECES,
    UNIT_PACKS, /* often the product itself, and sometimes several of it */
    UNIT_CASES,
    UNIT_DOZENS,
    UNIT_MEASURE,
};

/* Of a word in lower case. */
enum unit unit_of(const char *word);

/* A kilo is 1000 of "mass". The dimension is NULL if the word is no measure. */
struct worth {
    const char *dimension;
    double size;
};
struct worth unit_worth(const char *word);

/* "kg" for "kilos"; NULL unless the word is a measure that stock may be kept in. */
const char *unit_symbol(const char *word);

/* 1000 from "kg" to "g"; 0 if stock cannot be converted between the two. */
double unit_ratio(const char *from_symbol, const char *to_symbol);
