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

/* A draft's lines as the text changes them: "no, the mug", "the mug too". NULL if it names none. */
json_object *returns_amend(json_object *wish, const char *text);

/* Whether the text has a subject besides the items' names and the group of `usual` words. */
bool returns_say_more(json_object *choices, const char *text, const char *usual);
