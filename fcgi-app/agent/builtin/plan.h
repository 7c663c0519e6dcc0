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

/* The actions, in order, that the turn's message calls for in the light of its history. */
GPtrArray *plan_for(const struct language *language, const Turn *turn);
