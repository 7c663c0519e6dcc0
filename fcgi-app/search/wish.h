/* What a question says of price and availability. These are filters, and never matters of degree.
 */
#pragma once

#include "search/query.h"

struct wish {
    double least, most; /* the budget; infinite where it is open */
    int order;          /* 1 for the lowest price first, -1 for the highest, else 0 */
    bool on_sale;
};

/* Marks the words that it has read as spent. */
struct wish wish_read(Query *query);

bool wish_has_budget(const struct wish *wish);

/* Whether one of the product's variants may meet the wish. */
bool wish_allows(const struct wish *wish, const struct source *product);
