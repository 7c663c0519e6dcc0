/* How many a clause speaks of, in the product's own unit. */
#pragma once

#include "intake/stock/tokens.h"

struct quantity {
    double count;
    double unit_cost; /* left alone unless the clause gives a price for each */
};

/* Never guesses: the error's message is the question to ask. */
bool quantity_read(const Clause *clause, struct quantity *quantity, GError **error);
