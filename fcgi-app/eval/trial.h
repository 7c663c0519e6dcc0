/* Plays scripted conversations through the code that answers customers. */
#pragma once

#include <stdio.h>

#include "agent/tool.h"
#include "eval/scratch.h"

struct stage {
    Services *services;
    const struct tool *const *tools;
    Scratch *scratch;
    int signals; /* one of these removes the scratch shop and ends the process */
    /* How a turn falls short of the scripted one, or NULL. */
    char *(*judge)(json_object *scripted, json_object *played);
};

/*
 * Returns {id, category, fault, aided, turns: [{say, answer, fault, model, calls, catches,
 * withdrawn, opened, has_ticket, has_escalation, latency_ms, tokens}]}. `fault` is null for a pass.
 * `aided` says that the built-in planner had to finish a model's turn.
 */
json_object *trial_run(const struct stage *stage, json_object *conversation, GError **error);

struct exam {
    const char *model;
    const char *folder; /* of the shop; NULL for the demo */
    json_object *conversations;
    int rounds;
    FILE *transcripts; /* may be NULL */
};

/* Plays every conversation, showing progress, and prints the score. */
bool trial_run_all(const struct stage *stage, const struct exam *exam, GError **error);
