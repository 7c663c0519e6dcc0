/* Fetches the pages that are due: new addresses at once, and each again after a day. */
#pragma once

#include "jobs/chore.h"

extern const struct chore_kind pages_chore;
