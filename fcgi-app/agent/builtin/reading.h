/* Reads a message as the requests that it makes. It knows the language, and nothing of the shop. */
#pragma once

#include "agent/builtin/intents.h"
#include "agent/turn.h"

/* A message, or a part of one, that asks for one thing. */
typedef struct clause {
    char *text;
    enum intent intent;
    bool is_sure;      /* enough to act on, or to take for small talk, without a search */
    bool is_question;  /* by its form */
    bool blames_goods; /* "my kettle is broken": a sure report, if the shop sells kettles */
    bool declines_ticket, declines_person;
} Clause;

/* The requests, of which there is at least one, in the order in which they were made. */
GPtrArray *reading_new(const Labeller *intents, const char *message);

/* The same for the turn's message, borrowed. It is read on first use. */
const GPtrArray *reading_of(const Turn *turn);

/* Reads a translation in place of the turn's message, which still gives consent and addresses. */
void reading_replace(Turn *turn, const char *translation);

/* The first request of the turn's message that surely has this intent, or NULL. */
const Clause *reading_find(const Turn *turn, enum intent intent);
