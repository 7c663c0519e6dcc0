/* A customer's turn from end to end: stored, answered, stored, and only then declared done. */
#pragma once

#include "agent/tool.h"

#define MAX_MESSAGE_CHARS 8000

struct chat {
    const char *session_id;
    const char *message;
    const char *model;      /* NULL: the conversation's, or the default */
    const char *request_id; /* may be NULL */
    const char *client;     /* the address to count against the rate limit; NULL for none */
    bool is_crowded;
};

/* Emits the turn's events, the last being `done`. A refusal comes before any event. */
bool conversation_answer(Services *services, const struct tool *const *tools,
                         const struct chat *chat, const struct listener *listener, GError **error);

/*
 * Runs a turn whose answer is not stored, and whose tools may mail nobody. `*context` must outlive
 * the turn.
 */
bool conversation_rehearse(Turn *turn, const char *session_id, json_object **context,
                           GError **error);

/* The models on offer, as [{id, name, badge, priority}]. */
json_object *conversation_models(const Settings *settings);

/* Refuses a model that is not on offer. NULL, for the default, is fine. */
bool conversation_check_model(const Settings *settings, const char *model, GError **error);

const char *conversation_default_model(const Settings *settings);
