/* Whether the agent's answer to a mail is fit to be a reply, and its wording as one. */
#pragma once

#include "agent/turn.h"

/* Whether looking things up is all that the message calls for. */
bool draft_is_called_for(const Turn *turn);

/*
 * Of a turn that has run: {text, sources, orders, is_chasing, if_unattended}, where `orders` are
 * the numbers of those that the text tells of. NULL if the agent doubted any part. With no
 * `if_unattended` it is not fit to be sent unread. `name` may be NULL.
 */
json_object *draft_from_turn(const Turn *turn, const char *name);
