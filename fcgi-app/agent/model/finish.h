/* The fixed sentences that strict grounding adds, whatever the model wrote. */
#pragma once

#include "agent/turn.h"

/* Adds, in the tool's own words, each ticket or hand-over whose reference the answer left out. */
void finish_state_deeds(Turn *turn);

/* Offers a ticket, if the answer to a complaint about an order is no more than its status. */
void finish_offer_ticket(Turn *turn);

/*
 * Says "I don't know" in the customer's language, if that is not the shop's and every search found
 * nothing. Otherwise returns false, and the built-in planner can do better.
 */
bool finish_admit_ignorance(Turn *turn);

/* Whether this turn found an order, or a text or product that probably answers. */
bool finish_has_finding(const Turn *turn);

/*
 * Whether the customer asked for a person, or said yes to a ticket, and no step has seen to it. The
 * router does not take these, since with LLM_LOOK_UP_FIRST=0 they are the model's to decide.
 */
bool finish_ignores_wish(const Turn *turn);
