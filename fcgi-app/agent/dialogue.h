/*
 * Where a conversation stands. Each answer is stored with {awaits, about}, whoever worded it, and
 * the next turn starts from a copy: what that turn leaves alone is carried over, one answer older.
 */
#pragma once

#include "agent/turn.h"

/* Starts the turn's state from the one stored with the previous answer, which may be NULL. */
void dialogue_resume(Turn *turn, json_object *stored);

/*
 * What the talk is about, by key: "order", "products", "passage", "query". The value is borrowed,
 * and NULL once the talk has long moved on.
 */
json_object *dialogue_about(const Turn *turn, const char *key);

/* How many answers ago the key was set: 0 in this turn, 1 by the previous answer. */
int dialogue_age(const Turn *turn, const char *key);

/* Takes over the value. NULL forgets the key. */
void dialogue_set_about(Turn *turn, const char *key, json_object *value);

/*
 * The answer asks the customer for `what`. Takes over `details`, an object or NULL, which the reply
 * will need. A question from an earlier answer waits behind it, and is open again once it is
 * settled.
 *
 * `details.again` puts the question again, for a reply that does not answer it. With
 * `details.reminder`, every answer ends with that reminder and the question until it is settled.
 */
void dialogue_await(Turn *turn, const char *what, json_object *details);

/* The question that a bare yes or no would answer: its details, with `what` and `age`. Or NULL. */
json_object *dialogue_question(const Turn *turn);

/* That question, if it asks for `what`. */
json_object *dialogue_asks(const Turn *turn, const char *what);

/* That question or the one behind it, if it asks for `what`. */
json_object *dialogue_awaited(const Turn *turn, const char *what);

/* The question for `what`, if there is one, has been answered or dropped. */
void dialogue_settle(Turn *turn, const char *what);

/* The answer offers to open a ticket about `issue`, and a yes will open it. */
void dialogue_offer_ticket(Turn *turn, const char *issue);

/* Ends the answer with the reminder, if any, of a question that this turn has left open. */
void dialogue_remind(Turn *turn);
