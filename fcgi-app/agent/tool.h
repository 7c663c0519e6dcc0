/* The tool contract. A tool's prompt text, JSON schema and validation all come from its struct. */
#pragma once

#include "agent/turn.h"

enum agent_kind {
    AGENT_SUPPORT = 1 << 0,
    AGENT_STOCK = 1 << 1,
};

/* Every argument is text. */
struct tool_param {
    const char *name;
    const char *about;
    bool required;
    size_t max_chars;          /* longer text is shortened; 200 if zero */
    const char *const *one_of; /* NULL-terminated, in lower case */
};

/* Identity comes from the turn, never from the input, which is the model's. */
struct tool_call {
    Db *db;
    const char *turn_id;
    Turn *turn;
    json_object *input;
};

/* What a planner may assume of a tool without knowing its name. */
enum tool_trait {
    TOOL_LOOKS_UP = 1 << 0, /* it only finds things out, so it may run before a model is asked */
    TOOL_OPENS_TICKET = 1 << 1,   /* it leaves the matter with staff */
    TOOL_HANDS_OVER = 1 << 2,     /* it asks for a person */
    TOOL_HEARS_REPLIES = 1 << 3,  /* the router tries its `recognise`; a model may call it too */
    TOOL_FINDS_TEXTS = 1 << 4,    /* its first parameter is any question about the shop */
    TOOL_FINDS_PRODUCTS = 1 << 5, /* the same, for a question about products */
};

struct clause;
struct plan;

struct tool {
    const char *name;
    const char *about;
    enum agent_kind agents;
    enum tool_trait traits;
    const struct tool_param *params; /* ended by {0} */

    /*
     * A refusal (4xx) becomes the step's output; any other error ends the turn. This is also where
     * a tool notes what the talk is now about, and what it awaits: see agent/dialogue.h.
     *
     * agent/ reads these members of any tool's result: `error`; those of agent/search/finding.h;
     * `order` and its `status`, if one was found; and `requests`, or `agreed` with no `refusal`,
     * if a change to an order has been asked of staff.
     */
    json_object *(*run)(const struct tool_call *call, GError **error);

    /* Puts a result in words. Only facts stated here can pass the fact check. */
    void (*describe)(json_object *result, GString *out);

    /* Optional: the built-in planner's answer in Markdown, if it should differ from the above. */
    void (*answer)(json_object *result, const Turn *turn, GString *out);

    /* Optional: whether this result ends the turn in the tool's own words, unseen by a model. */
    bool (*has_last_word)(json_object *result);

    /* Optional: mends a model's finished answer, if it misleads about this result. */
    void (*amend)(json_object *result, Turn *turn);

    /* Optional: the input to run with, if this message plainly calls for the tool. */
    json_object *(*recognise)(const Turn *turn);

    /*
     * Optional: adds to the built-in planner's plan what one request of the message calls for.
     * False if the request is not for this tool. See agent/builtin/plan.h.
     */
    bool (*plan)(struct plan *plan, const struct clause *request);

    /*
     * The router runs this tool whenever `recognise` says so, and no model is offered it. That
     * keeps what needs the customer's own word, such as a confirmation, out of a model's hands.
     */
    bool by_router;
};

const char *tool_arg(const struct tool_call *call, const char *name);

const struct tool *tool_find(const struct tool *const *tools, const char *name);

/* The first of the tools that has the trait, or NULL. */
const struct tool *tool_with(const struct tool *const *tools, enum tool_trait trait);

/*
 * The arguments that the tool declares, as trimmed text, with the rest dropped. The error says
 * what is missing or wrong, in words meant for the model.
 */
json_object *tool_validate(const struct tool *tool, json_object *arguments, GError **error);

/* A step as the customer is told it when no model words it. */
void tool_word(const Turn *turn, const Step *step, GString *out);

/* The JSON schema of the tool's arguments. */
json_object *tool_schema(const struct tool *tool);

/* The step of this turn that already made this very call, or NULL. */
const Step *tool_find_repeat(const Turn *turn, const struct tool *tool, json_object *input);
