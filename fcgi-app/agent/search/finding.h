/* One search over the FAQ, the pages and the catalogue. docs/search.md describes it. */
#pragma once

#include "agent/turn.h"

/*
 * What the shop has to say to a question, in the light of the dialogue, whose state it updates.
 * Where it is unsure, the turn's `restatement` is tried too. Asking again in one turn costs
 * nothing. The result is borrowed until the turn ends:
 *
 *   sureness   "sure", "likely", "doubtful" or "none", by the `chance` that it answers
 *   confident  false unless something was found that probably answers
 *   is_near    the shop's texts bear on it, so it is not off topic
 *   passages   [{heading, text, source, url, entry, is_extra}]; `text` is Markdown, `entry` the id
 *              of an FAQ entry, and an extra passage is for a model alone
 *   offers     the products to show: see offer.h; with `quote` from the description
 *   products   the variants of those, each {id, sku, name, family, price_text, in_stock, ...}
 *   manner     how the offers are introduced: a key of the group [product] in data/replies/
 */
json_object *finding_for(Turn *turn, const char *question, GError **error);

/* Whether a step's result is that of a search, and one that is not confident. */
bool finding_is_empty(json_object *result);

/* Whether such a result is confident, and more than a description that may not answer. */
bool finding_answers(json_object *found);

/*
 * The variants that a few words name, or pick among those last shown, as `products` above. `exact`
 * tells that no word is left over. The dialogue's state stays as it is.
 */
json_object *finding_named(Turn *turn, const char *words, GError **error);

/* {results: [{id, question, answer, score}], confident}: the FAQ's entries alone, best first. */
json_object *finding_in_faq(Services *services, const char *question, size_t limit, GError **error);

/* The one entry, as above, that is at all near the question; or NULL. Refresh the library first. */
json_object *finding_nearest_entry(Services *services, const char *question);

/* The passage of the FAQ or the pages that bears most on a text, as above; or {} if none does. */
json_object *finding_of_policy(Turn *turn, const char *text, GError **error);

/* Lists the question for the owner under Unanswered, once a turn. */
bool finding_note_unanswered(Turn *turn, const char *question, GError **error);
