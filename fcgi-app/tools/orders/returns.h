/* Reads which items a customer is sending back, and why. */
#pragma once

#include "agent/turn.h"

/* The lines of the `choices`, [{line, name}], that the text picks. NULL if it picks none. */
json_object *returns_pick(json_object *choices, const char *text, bool was_asked);

/*
 * Adds to the wish what the customer has said of its items and its reason. If that is not all yet,
 * notes what is lacking in `question`, a result that awaits return_details, and returns false.
 */
bool returns_complete(Turn *turn, json_object *wish, json_object *question);
