/* Reads a message as the requests that it makes. */
#pragma once

#include "agent/builtin/cues.h"
#include "agent/builtin/intents.h"
#include "agent/turn.h"

/* What the planner knows of language, whatever the shop. */
struct language {
    Classifier *intents;
    Cues *cues;
};

/* A message, or a part of one, that asks for one thing. */
typedef struct clause {
    char *text;
    enum intent intent;
    float chance;        /* that the intent is right */
    bool may_be_problem; /* though not surely enough to trouble staff unasked */
    bool names_product;  /* of this shop's catalogue */
} Clause;

/* The text's clauses that ask for something; failing those, the whole of it as one. */
GPtrArray *reading_of(const struct language *language, const Turn *turn, const char *text);
