/* What the built-in planner means to do about a message. */
#pragma once

#include "agent/builtin/reading.h"
#include "agent/tool.h"

/* A call to make or, with no `tool`, something to say. */
typedef struct action {
    const struct tool *tool;
    json_object *input; /* has passed tool_validate() */
    char *text;         /* the thought behind a call, or the Markdown to say */
} Action;

typedef struct plan {
    Turn *turn;
    GPtrArray *actions;

    const Cues *cues;
    const Clause *clause; /* the one in hand */
} Plan;

/* The actions, in order, that the turn's message calls for in the light of its history. */
GPtrArray *plan_for(const struct language *language, Turn *turn);

/* Adds a call of the tool, and takes over its arguments. */
void plan_call(Plan *plan, const char *tool, json_object *arguments, const char *thought);

/* The plan's last call of the tool, or NULL. */
const Action *plan_find(const Plan *plan, const char *tool);

/*
 * Plans the look-up for a text that asks for no action. If the text `may_be_off_topic` and nothing
 * in the shop is near it, plans nothing and returns false.
 */
bool plan_search(Plan *plan, const char *text, bool may_be_off_topic);
