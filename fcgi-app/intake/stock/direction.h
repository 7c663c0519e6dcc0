/* Whether goods came in, went out or were counted. */
#pragma once

#include "intake/stock/clause.h"

/*
 * Gives each clause its action, if the grammar accounts for every word of its statement, and every
 * way to group the clauses into statements agrees. Otherwise the action is left open.
 */
void direction_read(Clause *clauses, size_t count);
