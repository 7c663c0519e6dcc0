/*
 * The fact check: a filter between a model's answer and the customer. It passes the answer on as
 * it comes, holds back only the words under check, and stops at the first figure, reference or
 * link that no tool result supports or, under strict grounding, at the first sentence that none
 * bears on. The verdict is the same however the answer is cut.
 */
#pragma once

#include "agent/turn.h"

typedef struct fact_check FactCheck;

/* The kind of catch for a sentence about the shop that no look-up bears on. */
#define CATCH_STATEMENT "statement"

/* Why an answer was stopped. */
struct fact_catch {
    const char *kind; /* money, quantity, link, claim and so on */
    char *text;       /* the words at fault, which were not released */
    char *reason;     /* a sentence that tells the model what to mend */
};

/* Checks one answer against the steps that the turn and its history hold. Borrows the turn. */
FactCheck *fact_check_new(const Turn *turn);
/* The same, never strict: for a thought, which is no answer. */
FactCheck *fact_check_new_for_figures(const Turn *turn);
void fact_check_free(FactCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FactCheck, fact_check_free)

/*
 * Takes the next piece of the answer, which may end inside a character; a negative length means up
 * to the NUL. Returns the text that may be shown now: whole characters, often none, borrowed until
 * the next call. Returns NULL, from then on, once the answer has failed.
 */
const char *fact_check_feed(FactCheck *check, const char *piece, gssize length);

/* Ends the answer. Returns what was held back, or NULL if the answer has failed. */
const char *fact_check_finish(FactCheck *check);

/* NULL while the answer stands. */
const struct fact_catch *fact_check_catch(const FactCheck *check);

/*
 * Stores, for the owner, the catch with the whole `draft`; or else the sentences that have little
 * support, and the question if the answer admits to not knowing. A failure is only logged.
 */
void fact_check_record(const FactCheck *check, const char *draft);

bool fact_check_is_strict(const Turn *turn);

/* Whether the answer says that it does not know, after a look-up. */
bool fact_check_admits(const FactCheck *check);
