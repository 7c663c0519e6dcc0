/* Makes the look-up for a message in another language, where the model has not. */
#pragma once

#include "agent/planner.h"

/*
 * Has the model translate the message, and decides the built-in planner's first look-up for the
 * translation. False if that fails, or if the message needs none.
 */
bool interpreter_look_up(Turn *turn, const char *model, Decision *decision);
