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
    ROLE_BE,

    /* What happened. */
    ROLE_ADD,
    ROLE_FIND,
    ROLE_PUT,
    ROLE_ARRIVE,
    ROLE_REMOVE,
    ROLE_LOSE,
    ROLE_DROP,
    ROLE_SELL,
    ROLE_SHIP,
    ROLE_GIVE,
    ROLE_DELIVER,
    ROLE_RETURN,
    ROLE_RECEIVE,
    ROLE_GET,
    ROLE_BUY,
    ROLE_FETCH,
    ROLE_TAKE,
    ROLE_MOVE,

    /* What there is. */
    ROLE_SET,
    ROLE_LEFT,
    ROLE_HAVE,
    ROLE_WE_HAVE,
    ROLE_EMPTY,
    ROLE_NO, /* "no keyboards left", or a denial */
    ROLE_ALL,
    ROLE_EXCEPT,
    ROLE_MORE,
    ROLE_NEW,
    ROLE_FEWER,

    ROLE_IN,
    ROLE_OUT,
    ROLE_OFF,
    ROLE_BACK,
    ROLE_UP,

    /* Why to ask. */
    ROLE_DENIAL,
    ROLE_DOUBT,  /* a question, a plan, a price change: not something that happened to stock */
    ROLE_INTENT, /* "I need to add" is a command, but "I need to buy" is a plan */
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

    /* Who and where. */
    ROLE_TO,
    ROLE_FROM,
    ROLE_BY,
    ROLE_ASIDE, /* opens a remark on when, where or how */
    ROLE_BECAUSE,
    ROLE_WE,
    ROLE_PLACE,
    ROLE_CUSTOMER,
    ROLE_SUPPLIER,
    ROLE_SOMEONE, /* who may or may not work in the shop */
    ROLE_COUNT,
};

/* Whether it says that goods moved. */
bool role_moves(enum role role);

/* Whether it says that goods moved, or how many there are. */
bool role_is_verb(enum role role);

/* The role of the longest phrase in words `start` to `limit`, and its length: at least 1. */
enum role lexicon_role(const GArray *words, size_t start, size_t limit, size_t *length);

/* The role of a word that this one is one typo from, or ROLE_UNKNOWN. */
enum role lexicon_mistyped(const char *word);
