/* What the built-in planner means to do about a message. A tool's `plan` adds to it. */
#pragma once

#include "agent/builtin/reading.h"
#include "agent/tool.h"

/* A call to make or, with no `tool`, something to say. */
typedef struct action {
    const struct tool *tool;
    json_object *input; /* a call's, validated; or the details of what is awaited */
    char *text;         /* the thought behind a call, or the Markdown to say */
    const char *awaits; /* what the saying asks for, if anything */
    bool is_aside;      /* a look-up that is not worth telling unless it is confident */
} Action;

typedef struct plan {
    Turn *turn;
    GPtrArray *actions;
} Plan;

/* The actions, in order, that the turn's message calls for in the light of its state. */
GPtrArray *plan_for(Turn *turn);

/* Adds a call of the tool, if the turn has it. Takes over `arguments`; `thought` is a reply's key.
 */
void plan_call(Plan *plan, const char *name, json_object *arguments, const char *thought);

/* The plan's last call of the tool, or NULL. */
const Action *plan_find(const Plan *plan, const char *tool);

/* Adds a sentence of data/replies/, to be said after the results. */
void plan_say(Plan *plan, const char *reply);

/* Adds a question. Once it has been said, the dialogue awaits `what`. Takes over `details`. */
void plan_ask(Plan *plan, const char *reply, const char *what, json_object *details);

/* Adds a question to which a yes opens a ticket about the message. */
void plan_offer_ticket(Plan *plan, const char *reply);

/* Plans a search whose failure goes unmentioned, since the answer has something else to say. */
void plan_search_aside(Plan *plan, const char *text);

/*
 * Plans the look-up for a text that asks for no action. If the text `may_be_off_topic` and nothing
 * in the shop is near it, plans nothing and returns false.
 */
bool plan_search(Plan *plan, const char *text, bool may_be_off_topic);
