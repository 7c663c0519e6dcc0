/* Judging a reported problem: how pressing it is, and whether staff have it already. */
#pragma once

#include "agent/builtin/reading.h"

const char *problem_priority(const Cues *cues, const char *report);

/* The conversation's unresolved tickets as [{id, issue}]; NULL if the database cannot say. */
json_object *problems_with_staff(const Turn *turn);

/* The reference of the unresolved ticket that is about this same problem, or NULL. */
char *problem_find_ticket(const Cues *cues, const Turn *turn, const Clause *report);
