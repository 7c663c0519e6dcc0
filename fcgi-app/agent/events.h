/* The events of a turn, in the shapes that docs/openapi.yaml gives. */
#pragma once

#include "agent/turn.h"

/* A node of the loop, from its entry until its exit adds a row to the turn's trace. */
struct node {
    const char *name;
    gint64 entered_at;
};

struct node event_node_enter(Turn *turn, const char *name);
void event_node_exit(Turn *turn, struct node node, bool succeeded);

void event_thought(Turn *turn, const char *thought);
void event_tool_call(Turn *turn, const Step *step);
void event_tool_result(Turn *turn, const Step *step);

/* Whatever has been said since the last token. Any other event sends this first. */
void event_token(Turn *turn);
void event_answer_reset(Turn *turn);
void event_model_switch(Turn *turn, const char *from, const char *to);

/* `outcome` is the rest of the event: a JSON object, as the database built it. */
void event_done(Turn *turn, const char *session_id, const char *outcome, size_t length);
