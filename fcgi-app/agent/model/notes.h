/* What code knows of a turn, and tells the model beside the customer's message. */
#pragma once

#include "agent/turn.h"

/* For the instructions: the shop's name and language, and the owner's house rules. */
void notes_add_shop(GString *out, const Turn *turn);

/* For this message: where the talk stands, and the customer's language. Often nothing. */
void notes_add_turn(GString *out, const Turn *turn);
