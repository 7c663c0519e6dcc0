/* The e-mail address for a ticket's replies, which is asked for once the ticket is open. */
#pragma once

#include "agent/turn.h"

/* Notes that the talk is about the ticket, and awaits an address if it has none. */
void address_await(Turn *turn, const char *ticket, bool has_email);

/* For a ticket with no address: corrects a model's answer that promises mail and asks for none. */
void address_ask_if_assumed(Turn *turn);
