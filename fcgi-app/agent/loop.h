/* The ReAct loop: router, then agent and tool executor in turns, then responder. */
#pragma once

#include "agent/planner.h"

/* Leaves the steps and the answer in the turn. Fails only if a tool does. */
bool loop_run(Turn *turn, struct planner *planner, GError **error);
