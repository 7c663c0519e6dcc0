/* Whether goods came in, went out or were counted. Who gives to whom decides. */
#pragma once

#include "intake/stock/tokens.h"

struct action {
    const char *op; /* add, remove or set; NULL if the words do not settle it */
    const char *cause;
    bool empties; /* sets to zero, and takes no number */
};

/*
 * Reads the tokens of one statement, which may name several products. `subject` is that of the
 * statement before, or ROLE_UNKNOWN, and becomes this one's.
 */
struct action direction_read(Span span, enum role *subject);
