/* What a conversation has established, and so what an answer may state. */
#pragma once

#include "agent/facts/scan.h"
#include "agent/facts/stances.h"
#include "agent/turn.h"

typedef struct evidence Evidence;

/* Borrows the turn. Its texts are read only as they are needed, the newest first. */
Evidence *evidence_new(const Turn *turn);
void evidence_free(Evidence *evidence);

bool evidence_supports(Evidence *evidence, const struct fact *fact);

/* Whether the customer gave this amount, length of time or number. */
bool evidence_was_typed(Evidence *evidence, const struct fact *fact);

/* How far this turn's look-ups bear on the customer's message. */
enum footing {
    FOOTING_SMALL_TALK, /* none was made, and the message asks nothing */
    FOOTING_NONE,
    FOOTING_PART, /* one found something, and another nothing */
    FOOTING_FULL,
};

enum footing evidence_footing(Evidence *evidence);

/* How the shop's texts stand to the word; and whether the customer's message has it. */
enum stance evidence_stance(Evidence *evidence, const char *word);
bool evidence_was_asked(Evidence *evidence, const char *word);

/* The customer's message. */
struct stretch evidence_question(Evidence *evidence);

/* The answer is in another language than the evidence, so their words cannot be compared. */
bool evidence_is_translated(Evidence *evidence);
