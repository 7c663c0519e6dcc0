/* What each line of a bill is for, going by its words. */
#pragma once

#include "intake/bill/lines.h"

/* Sets each line's label, label_leads, is_final and is_payable. */
void labels_assign(GArray *lines);
