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

struct exam {
    const char *model;
    const char *folder; /* of the shop; NULL for the demo */
    json_object *conversations;
    int rounds;
    FILE *transcripts; /* may be NULL */
};

/* Plays every conversation, showing progress, and prints the score. */
bool trial_run_all(const struct stage *stage, const struct exam *exam, GError **error);
