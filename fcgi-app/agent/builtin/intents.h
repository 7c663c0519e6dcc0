/* What a customer may want, and the classifier that tells it from their words. */
#pragma once

#include "base/error.h"
#include "search/classifier.h"

/* Each is learnt from the phrases of one file in data/intents/. */
enum intent {
    INTENT_OFF_TOPIC,
    INTENT_GREETING,
    INTENT_THANKS,
    INTENT_GOODBYE,
    INTENT_ABOUT_ME,
    INTENT_POLICY,
    INTENT_PRODUCT,
    INTENT_ORDER,
    INTENT_PROBLEM,
    INTENT_COMPLAINT,
    INTENT_PERSON,
    INTENT_COUNT,
};

/* Its labels are the intents. */
Classifier *intents_learn(GError **error);

/*
 * Adds the phrases that a line stands for: in "(my|the) (order|parcel|package)" each bracket offers
 * choices. There are as many phrases as the longest bracket has choices, and each choice is used.
 */
void intents_expand(const char *line, GPtrArray *phrases);
