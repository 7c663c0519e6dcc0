/* The agent's work on tickets: a reason and a priority for each, and a draft for each mail. */
#pragma once

#include "jobs/chore.h"

extern const struct chore_kind drafts_chore;
