/* What a customer may want, and the labeller that tells it from their words. */
#pragma once

#include "agent/services.h"

/* Each is learnt from the phrases of one file in data/intents/. */
enum intent {
    /* For the search. */
    INTENT_OFF_TOPIC,
    INTENT_QUESTION,

    /* Small talk. */
    INTENT_GREETING,
    INTENT_THANKS,
    INTENT_GOODBYE,
    INTENT_ABOUT_ME,

    /* Actions. */
    INTENT_ORDER,
    INTENT_LATE,
    INTENT_CANCEL,
    INTENT_ADDRESS,
    INTENT_RETURN,
    INTENT_NEWS,
    INTENT_WITHDRAW,
    INTENT_ALERT,
    INTENT_PROBLEM,
    INTENT_COMPLAINT,
    INTENT_PERSON,

    INTENT_COUNT,
};

static inline bool intent_is_action(enum intent intent)
{
    return intent >= INTENT_ORDER;
}

static inline bool intent_is_small_talk(enum intent intent)
{
    return intent >= INTENT_GREETING && intent <= INTENT_ABOUT_ME;
}

/* The name of its file: "off-topic". */
const char *intent_name(enum intent intent);

/* Its labels are the intents. */
Labeller *intents_learn(const Services *services, GError **error);
