/* The stock agent: the loop of agent/loop.h with tools that read, and one that proposes. */
#pragma once

#include "agent/tool.h"

enum stock_task {
    STOCK_COMMAND,
    STOCK_SPEECH,
    STOCK_BILL_TEXT,
    STOCK_BILL_FILE,
    STOCK_REORDER,
};

struct stock_request {
    enum stock_task task;
    const char *session; /* the staff member's */
    const char *text;    /* the command, transcript or bill */
    GBytes *file;
    const char *op; /* the answer to a question about the direction, or NULL */
};

/* Gives {proposal, question, choices, trace}. A file that cannot be read is a refusal. */
json_object *stock_agent_run(Services *services, const struct tool *const *tools,
                             const struct stock_request *request, GError **error);

/* For the tools: the command or the bill, be it typed or read from a file earlier in the turn. */
const char *stock_turn_text(const Turn *turn);

/* Whether that text was read from a picture, and so may hold slips. */
bool stock_turn_is_scanned(const Turn *turn);

/* The steps so far, as lines of Thought, Action and Observation. */
json_object *stock_turn_trace(const Turn *turn);

/* The products that the words might mean, as agent.stock_shortlist gives them. */
json_object *stock_shortlist(const struct tool_call *call, json_object *terms, GError **error);
