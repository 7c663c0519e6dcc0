/* What a conversation has established, and so what an answer may state. */
#pragma once

#include "agent/facts/scan.h"
#include "agent/turn.h"

typedef struct evidence Evidence;

/* Borrows the turn. Its texts are read only as they are needed, the newest first. */
Evidence *evidence_new(const Turn *turn);
void evidence_free(Evidence *evidence);

bool evidence_supports(Evidence *evidence, const struct fact *fact);
