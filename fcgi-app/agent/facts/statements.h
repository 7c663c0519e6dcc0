/* Strict grounding: judges an answer's sentences, beyond the figures in them. */
#pragma once

#include "agent/facts/evidence.h"
#include "agent/facts/stretch.h"

enum statement {
    STATEMENT_SOUND,
    STATEMENT_ADMITS,    /* sound, and says that the agent does not know */
    STATEMENT_DOUBTFUL,  /* it may be shown, but few of its words are in the evidence */
    STATEMENT_BASELESS,  /* it speaks of the shop, and no look-up bears on it */
    STATEMENT_FALSE_DEED /* it claims a ticket or a request that does not exist */
};

/* Whether a sentence could fail for this token, so that the rest must wait for its end. */
bool statement_may_fail_at(Evidence *evidence, Tokens *tokens, int at);

enum statement statement_judge(Evidence *evidence, struct stretch sentence);

/* Whether a whole answer affirms the question in its own words, with nothing from the evidence. */
bool statement_only_echoes(Evidence *evidence, struct stretch answer);

/* Whether a figure that the customer gave stands in the sentence as the customer's own. */
bool statement_attributes(Evidence *evidence, struct stretch sentence, const struct fact *figure);
