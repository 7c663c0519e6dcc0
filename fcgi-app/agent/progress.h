/* How a running turn keeps its listener informed, and its lease alive. */
#pragma once

#include "agent/turn.h"

/* Withdraws the answer so far; the listener hears of it only if some had gone out. */
void turn_unsay(Turn *turn);

/* Records, and tells the listener, that another model or BUILTIN_MODEL takes over. */
void turn_switch_model(Turn *turn, const char *model);

/*
 * Call before any wait, and once a second during it: sends what was said, keeps the stream alive
 * and renews the lease on the conversation. Returns false once the deadline has passed.
 */
bool turn_pulse(Turn *turn);
