/* Puts a customer's destination in the shop's terms, by data/words/places.txt. */
#pragma once

#include "search/index.h"

struct placing {
    const Index *texts, *products;
    bool follows_passage; /* so that "and Belfast?" may be about postage too */
    bool is_unplaced;     /* set if the texts name no region that the destination lies in */
};

/*
 * "Postage to Belfast?" becomes "Postage to Northern Ireland?", if that is the narrowest region
 * that the texts name. A place that the shop names itself stays, as does any other question.
 */
char *places_rename(const char *question, struct placing *placing);
