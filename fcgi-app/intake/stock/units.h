/* What a number of goods counts, and how that becomes the unit that a product is kept in. */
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

/* "kg" for "kilos"; NULL if the word is no measure. */
const char *unit_symbol(const char *word);

/* How many of one measure make another, such as 1000 for "kg" into "g"; 0 if they do not convert.
 */
double unit_ratio(const char *from_symbol, const char *to_symbol);
