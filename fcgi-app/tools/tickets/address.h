/* A customer who is told to watch their mail, though the shop has no address, never hears back. */
#pragma once

#include "agent/turn.h"

/* For a ticket with no address: corrects an answer that promises mail and asks for none. */
void address_ask_if_assumed(Turn *turn);
