/* "My head is 60cm" asks for the row with "59-62cm", which neither words nor meaning can tell. */
#pragma once

#include <stdbool.h>

/* Whether a number of the question stands in the row, or lies in one of its ranges. */
bool figures_meet(const char *question, const char *row);
