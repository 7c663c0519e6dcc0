/* The words of a stock command that are not products or numbers. */
#pragma once

#include "intake/stock/words.h"

/* Most are groups of data/words/stock-commands.txt, which shows what they stand for. */
enum role {
    ROLE_UNKNOWN,
    ROLE_PRODUCT,
    ROLE_NUMBER,
    ROLE_FILLER,
    ROLE_BREAK, /* between two clauses */

    ROLE_VERB,
    ROLE_HANDOVER, /* a verb whose direction depends on who does it */
    ROLE_STATE,    /* says what there is */
    ROLE_PARTY,

    /* Why to ask. */
    ROLE_DENIAL,
    ROLE_DOUBT, /* a question, a plan, a price change: not something that happened to stock */
    ROLE_VAGUE,

    /* What a number counts. */
    ROLE_ONE,
    ROLE_PIECE,
    ROLE_CASE,
    ROLE_MEASURE,
    ROLE_OF,
    ROLE_TIMES,
    ROLE_EACH,
    ROLE_CURRENCY,
    ROLE_AT,
    ROLE_FOR,
    ROLE_LABEL, /* the number after it is a name, as in "aisle 4" */

    ROLE_OTHER, /* only its kind matters */
};

/* Whether it says that goods moved, or how many there are. */
bool role_is_verb(enum role role);

/* A group's name is its role, and then its kind if that is narrower: "verb sell". */
enum role group_role(const char *group);
const char *group_kind(const char *group);

/* The group of the longest phrase in words `start` to `limit`, and its length: at least 1. */
const char *lexicon_group(const GArray *words, size_t start, size_t limit, size_t *length);

/* The group of a word that this one is one typo from, or "unknown". */
const char *lexicon_mistyped(const char *word);
