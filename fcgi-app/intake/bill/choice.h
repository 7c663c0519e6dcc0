/* Choosing one reading for each row, by what the other rows and the bill's sums say. */
#pragma once

#include "intake/bill/row.h"

/* Sets each row's `chosen`, and its `rival` where the evidence leaves a doubt. */
void choice_make(GArray *rows, const GArray *lines);
