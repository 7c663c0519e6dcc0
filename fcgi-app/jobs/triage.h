/* What a ticket is about, and how soon it needs someone, by the agent's reading of its words. */
#pragma once

#include "agent/turn.h"
#include "jobs/matter.h"

/* One of internal.ticket_reasons(). The turn's steps, if it has run, tell products from policies.
 */
const char *triage_reason(const Turn *turn, struct suspicion suspicion);

/* "urgent", "high", or NULL for no cause to hurry. */
const char *triage_priority(const Turn *turn, const char *subject, const char *reason);
