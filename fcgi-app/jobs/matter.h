/*
 * Whether a mail holds anything that needs a person. A chat's reading acts only on what it is sure
 * of, since the customer can put it right. A draft must yield to a mere suspicion.
 */
#pragma once

#include "agent/services.h"

enum matter {
    MATTER_NONE,
    MATTER_DAMAGE,  /* something that they have is broken or faulty */
    MATTER_PROBLEM, /* anything else has gone wrong */
    MATTER_WISH,    /* the shop is to do or decide something */
    MATTER_HEALTH,
};

struct suspicion {
    enum matter matter;
    bool is_sure; /* enough to name the ticket's reason by it */
};

Labeller *matter_learn(const Services *services, GError **error);

/* The strongest suspicion that the subject or any one clause of the text raises. */
struct suspicion matter_suspect(const Labeller *matters, const char *subject, const char *text);
