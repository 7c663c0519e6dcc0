/* What a line of a reply begins with. */
#pragma once

#include "agent/tool.h"

enum label_kind {
    LABEL_NONE,
    LABEL_UNSURE, /* only more of the line can tell */
    LABEL_BLANK,
    LABEL_FENCE,       /* ``` alone */
    LABEL_NAMED_FENCE, /* ```json */
    LABEL_THOUGHT,
    LABEL_ACTION,
    LABEL_INPUT,
    LABEL_ANSWER,
    LABEL_OBSERVATION,
    LABEL_USER,
    LABEL_ASSISTANT,
};

struct label {
    enum label_kind kind;
    size_t length;   /* up to where the labelled text begins */
    bool is_in_bold; /* the bold that the label began runs on over that text */
};

/*
 * `line` runs to the end of what has arrived, which `is_last` says is all there will be. With
 * `tools`, a line that calls one of them by name counts as an Action.
 */
struct label label_read(const char *line, bool is_last, const struct tool *const *tools);
