/* What decides the next step: a model, or the built-in rules. */
#pragma once

#include "agent/tool.h"

/* A call to make or, with no `tool`, word that the answer has been said with turn_say(). */
typedef struct decision {
    char *thought; /* may be NULL */
    const struct tool *tool;
    json_object *input; /* has passed tool_validate() */
} Decision;

struct planner {
    /*
     * Looks at the message, the history and turn->steps. Once MAX_TOOL_CALLS steps have run it
     * must answer. A planner does not fail: it can always word an answer from the steps so far.
     */
    void (*decide)(struct planner *self, Turn *turn, Decision *decision);
    void (*free)(struct planner *self);

    /* Optional: decides only the next look-up that the message needs. False if none is left. */
    bool (*look_up)(struct planner *self, Turn *turn, Decision *decision);
};

/* Needs no model. It also finishes a turn that a model began, from whatever steps there are. */
struct planner *builtin_planner_new(const Services *services, GError **error);

/*
 * Asks turn->model, then the other models in order, then hands the turn to `fallback`, which it
 * borrows. With no model configured, it is `fallback` itself.
 */
struct planner *model_planner_new(const Settings *settings, struct planner *fallback);
