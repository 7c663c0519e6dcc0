/* What a model is sent. Each request begins with the bytes of the last, for servers to cache. */
#pragma once

#include "agent/tool.h"

/* The parts that depend on the tools alone. */
typedef struct prompt Prompt;

Prompt *prompt_new(const struct tool *const *tools);
void prompt_free(Prompt *prompt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prompt, prompt_free)

bool prompt_is_for(const Prompt *prompt, const struct tool *const *tools);

/* The request's "tools", as JSON. */
const char *prompt_tools(const Prompt *prompt);

#define CORRECTION_OPENING "The customer did not see that reply."

/* A reply that would not do, and why. */
struct correction {
    char *reply;
    char *tool; /* for a native call: its name, with its arguments in `reply` */
    char *reason;
};

/* How much of the conversation to send. */
enum prompt_size {
    PROMPT_FULL,
    PROMPT_LAST_EXCHANGE,
    PROMPT_BARE, /* no history, and long texts shortened */
};

struct prompt_style {
    bool is_text; /* text ReAct, not native calls */
    bool has_no_system_role;
    bool has_calls_in_content; /* as well as in `tool_calls` */
    bool has_no_foreign_calls; /* a call with no echo is retold as text */
    json_object *echoes;       /* chat_reply_echo() for each of the turn's steps, or null */
    enum prompt_size size;
};

/* The request's "messages", as JSON. `correction` may be NULL. */
char *prompt_messages(const Prompt *prompt, const Turn *turn, struct prompt_style style,
                      const struct correction *correction);
