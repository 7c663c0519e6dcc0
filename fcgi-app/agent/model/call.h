/* Makes a validated tool call of what a model wrote. */
#pragma once

#include "agent/tool.h"

/* At most one of `tool`, `answer` and `problem` is set. None means that no call was meant. */
typedef struct call {
    const struct tool *tool;
    json_object *input;
    char *answer;  /* the "call" was a Final Answer in disguise */
    char *problem; /* in words for the model */
} Call;

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* From a tool's name, which may bring its arguments along, and the arguments, which may be NULL. */
Call call_read(const struct tool *const *tools, const char *action, const char *input);

/* From text that begins with a JSON object, if that has the shape of a call. */
Call call_read_object(const struct tool *const *tools, const char *text);
