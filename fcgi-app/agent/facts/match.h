/* When one fact bears out another. */
#pragma once

#include "agent/facts/scan.h"

/* What is needed to read "$" and "tomorrow". Either may be NULL. */
struct locale {
    const char *currency;
    const char *time_zone;
};

/* Whether `known`, from a tool or a colleague, supports `said` as that kind of thing. */
bool match_shop_fact(const struct fact *said, const struct fact *known, struct locale locale);

/* Whether `typed` supports `said`: as the customer's order number or address, or as a name. */
bool match_customer_fact(const struct fact *said, const struct fact *typed, bool gives_address);

/* Whether both count the same noun, as "two ports" and "4 ports" do. */
bool match_noun(const struct fact *a, const struct fact *b);

/* Whether both are the same figure or reference, whatever it is a figure of. */
bool match_loosely(const struct fact *a, const struct fact *b);
