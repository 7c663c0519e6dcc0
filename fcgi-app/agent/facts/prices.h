/* A price that the tools did state, but for another product than the one it is given for. */
#pragma once

#include "agent/facts/scan.h"
#include "agent/turn.h"

/* `said` is a fact among the answer's `tokens`. */
bool price_is_misplaced(const Turn *turn, Tokens *tokens, const struct fact *said);
