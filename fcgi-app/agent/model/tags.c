/* Tags that servers let through when they do not know the model's template. */
#include "agent/model/tags.h"

#include <string.h>

enum effect {
    OPENS_REASONING,
    CLOSES_REASONING,
    ENDS_REPLY,
    IS_REPLACED,
};

#define CALL "\nAction: "

static const struct tag {
    const char *text;
    enum effect effect;
    const char *replacement;
} tags[] = {
    {"<think>", OPENS_REASONING},
    {"</think>", CLOSES_REASONING},
    {"<thinking>", OPENS_REASONING},
    {"</thinking>", CLOSES_REASONING},
    {"<thought>", OPENS_REASONING},
    {"</thought>", CLOSES_REASONING},
    {"<reasoning>", OPENS_REASONING},
    {"</reasoning>", CLOSES_REASONING},
    {"[THINK]", OPENS_REASONING},
    {"[/THINK]", CLOSES_REASONING},
    {"<|channel|>analysis<|message|>", OPENS_REASONING},
    {"<|channel|>final<|message|>", CLOSES_REASONING},
    {"<tool_call>", IS_REPLACED, CALL},
    {"</tool_call>", IS_REPLACED, "\n"},
    {"<tools>", IS_REPLACED, CALL},
    {"</tools>", IS_REPLACED, "\n"},
    {"<function=", IS_REPLACED, CALL},
    {"</function>", IS_REPLACED, "\n"},
    {"[TOOL_CALLS]", IS_REPLACED, CALL},
    {"<|python_tag|>", IS_REPLACED, CALL},
    {"<tool_response>", IS_REPLACED, "\nObservation: "},
    {"<s>", IS_REPLACED, ""},
    {"</s>", IS_REPLACED, ""},
    {"<|im_end|>", ENDS_REPLY},
    {"<|eot_id|>", ENDS_REPLY},
    {"<|eom_id|>", ENDS_REPLY},
    {"<|end|>", ENDS_REPLY},
    {"<|return|>", ENDS_REPLY},
    {"<|endoftext|>", ENDS_REPLY},
    {"<end_of_turn>", ENDS_REPLY},
};

/* The tag that the text begins with or, unless it is the last, could be the beginning of. */
static const struct tag *find_tag(const char *text, size_t length, bool is_last)
{
    for (const struct tag *tag = tags; tag < tags + G_N_ELEMENTS(tags); tag++) {
        size_t compared = is_last ? strlen(tag->text) : MIN(length, strlen(tag->text));
        if (g_ascii_strncasecmp(text, tag->text, compared) == 0)
            return tag;
    }
    return NULL;
}

bool tag_filter_feed(struct tag_filter *filter, const char *piece, size_t length, bool is_last,
                     GString *out)
{
    GString *pending = g_string_append_len(filter->pending, piece, length);
    const char *at = pending->str, *end = at + pending->len;
    bool starts_anew = false;

    while (at < end && !filter->past_end) {
        size_t plain = strcspn(at, "<[");
        const struct tag *tag = plain ? NULL : find_tag(at, end - at, is_last);
        size_t taken = tag ? strlen(tag->text) : MAX(plain, 1);
        if (taken > (size_t)(end - at))
            break;

        if (tag && tag->effect == CLOSES_REASONING) {
            if (!filter->in_reasoning) {
                g_string_truncate(out, 0);
                starts_anew = true;
            }
            filter->in_reasoning = false;
            filter->past_reasoning = true;
        } else if (filter->in_reasoning) {
            /* Dropped, other tags included. */
        } else if (!tag) {
            g_string_append_len(out, at, taken);
        } else if (tag->effect == IS_REPLACED) {
            g_string_append(out, tag->replacement);
        } else {
            filter->in_reasoning = tag->effect == OPENS_REASONING;
            filter->past_end = tag->effect == ENDS_REPLY;
        }
        at += taken;
    }
    g_string_erase(pending, 0, at - pending->str);
    return starts_anew;
}
