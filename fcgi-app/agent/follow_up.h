/*
 * Judges what a customer writes after staff have finished with a matter: a resolved ticket, or a
 * decision on a request. A needless reopening costs staff a click, and a missed one loses the
 * customer. So a message goes to staff unless every clause of it is clearly harmless.
 */
#pragma once

#include "agent/services.h"

Labeller *follow_up_learn(const Services *services, GError **error);

/*
 * Tells the database what the turn's message is, if its `context` says that one is awaited, and
 * notes there whether it `went_to_staff`. After a failure, a timer gives the message to staff.
 */
void follow_up_settle(const Services *services, json_object *context);
