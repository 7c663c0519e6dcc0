/* One turn: a message, the tool calls made for it, and the answer as it grows. */
#pragma once

#include "agent/services.h"

#define MAX_TOOL_CALLS 4
#define BUILTIN_MODEL "builtin"

/* A tool call that ran. */
typedef struct step {
    char *tool;
    char *thought; /* may be NULL */
    json_object *input;
    json_object *result; /* as the tool returned it; {"error": why} if it refused */
    char *output;        /* the result in words: what the model and the customer see */
    gint64 started_at;   /* microseconds since the epoch */
    double latency_ms;
} Step;

/* An earlier message. An assistant's carries the steps that led to it. */
typedef struct message {
    char *role; /* user, assistant, staff or system */
    char *content;
    GPtrArray *steps;
} Message;

/* Where a turn's events go. The loop knows no more of its caller than this. */
struct listener {
    void (*emit)(const char *event, size_t length, void *data); /* one JSON object */
    void (*flush)(bool idle, void *data); /* `idle`: nothing was emitted for some seconds */
    void *data;
};

typedef struct turn {
    Services *services;
    const struct tool *const *tools; /* NULL-terminated */
    const char *message;
    gint64 deadline; /* by g_get_monotonic_time() */
    bool is_crowded; /* so many turns are running that CPU is scarcer than time */

    /* A customer's turn. `context` is the reply of agent.begin_turn. */
    const char *id;
    json_object *context;
    GPtrArray *history;          /* of Message, oldest first */
    json_object *previous_state; /* as stored with the previous answer; may be NULL */

    /* A staff member's turn. */
    const char *staff_session;
    GBytes *attachment;

    /* What the turn has done so far. */
    GPtrArray *steps;
    json_object *findings; /* its searches, by question */
    gint64 searched_us;    /* the time of those that no step has reported yet */
    GString *answer;
    json_object *state;   /* to be stored with the answer: see agent/dialogue.h */
    char *model;          /* who is answering; BUILTIN_MODEL for the built-in planner */
    gint64 prompt_tokens; /* the planner adds to these */
    gint64 completion_tokens;
    void *planner_state; /* the planner's own notes on this turn */
    GDestroyNotify planner_state_free;

    /* For agent/ alone. */
    struct listener listener;
    bool is_routed;      /* the first step is the router's */
    bool is_translated;  /* `reading` is of a translation */
    bool is_interpreted; /* the model only rewords, and the built-in planner decides and answers */
    char *restatement;   /* the message in an interpreter's plainer words, or NULL */
    bool shows_thoughts;
    size_t answer_sent;
    GPtrArray *reading;
    const char *language; /* see translation_needed() */
    GString *trace;
    gint64 last_emitted, renewed_at;
} Turn;

/* Borrows its arguments. Without a listener, events are dropped. */
Turn *turn_new(Services *services, const struct tool *const *tools, const char *message,
               const struct listener *listener);
void turn_free(Turn *turn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Turn, turn_free)

void step_free(Step *step);

/* Adds whole UTF-8 characters to the answer. They go out, as one token, at the next pulse. */
void turn_say(Turn *turn, const char *text, gssize length);

/* Whether the answer is the built-in planner's, with or without an interpreter. */
bool turn_is_planned(const Turn *turn);

bool turn_can_mail(const Turn *turn);

/* The latest step of a tool in this turn or, failing that, in the recent history. */
const Step *turn_last_step(const Turn *turn, const char *tool);
