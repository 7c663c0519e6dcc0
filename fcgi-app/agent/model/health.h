/* What all workers know of a model: whether it is resting after a failure, and its quirks. */
#pragma once

#include "agent/turn.h"
#include "clients/chat.h"

/* Beside the server's quirks, one of the model's: its replies begin inside their reasoning. */
#define QUIRK_STARTS_IN_REASONING (QUIRK_LAST << 1)
/* Its calls arrive as text, so its template is likely to leave `tool_calls` out of the history. */
#define QUIRK_CALLS_IN_CONTENT (QUIRK_LAST << 2)

struct health {
    bool is_down;
    bool is_ailing; /* it has failed, and not answered since */
    unsigned quirks;
    bool has_failure; /* the console shows one */
};

/* As it stood when the turn began. */
struct health health_of(const Turn *turn, const char *model);

/* None of these fails: a lesson that cannot be stored is logged, and learnt again later. */
bool health_claim_trial(Db *db, const char *model, int seconds);
void health_note_failure(Db *db, const char *model, int rest_seconds, const char *cause);
/* For the console alone: the model is not rested. `cause` is NULL if it answered. */
void health_note_check(Db *db, const char *model, const char *cause);
void health_note_answer(Db *db, const char *model, unsigned quirks);

json_object *health_quirk_names(unsigned quirks);
