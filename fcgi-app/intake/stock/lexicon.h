/* The words of a stock command that are not products or numbers. */
#pragma once

#include "intake/stock/words.h"

enum role {
    ROLE_UNKNOWN,
    ROLE_PRODUCT,
    ROLE_NUMBER,
    ROLE_FILLER,
    ROLE_BREAK, /* between two clauses */

    /* What happened. */
    ROLE_ADD,
    ROLE_RECEIVED,
    ROLE_GOT,      /* received, unless it is "got 5 left" */
    ROLE_BOUGHT,   /* by the shop, or by a customer */
    ROLE_RETURNED, /* by a customer, or to a supplier */
    ROLE_REMOVE,
    ROLE_SOLD,
    ROLE_LOST,
    ROLE_SET,
    ROLE_HAVE, /* a count, if nothing else is said */
    ROLE_EMPTY,
    ROLE_NO, /* "no keyboards left", or a denial */
    ROLE_ALL,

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
    ROLE_LABEL, /* the number after it is a name, as in "shelf 4" */

    /* Who and where. */
    ROLE_TO,
    ROLE_FROM,
    ROLE_BY,
    ROLE_CUSTOMER,
    ROLE_SUPPLIER,
    ROLE_COUNT,
};

/* The role of the longest phrase in words `start` to `limit`, and its length: at least 1. */
enum role lexicon_role(const GArray *words, size_t start, size_t limit, size_t *length);

/* The role of a verb that this word is one typo from, or ROLE_UNKNOWN. */
enum role lexicon_mistyped_verb(const char *word);
