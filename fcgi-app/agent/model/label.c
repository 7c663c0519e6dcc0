/* Labels as models write them: in any case, bold, numbered, or as a heading. */
#include "agent/model/label.h"

#include <string.h>

#define FULL_WIDTH_COLON "："
#define SHORTEST_STOP_WORD 3

static const struct {
    const char *name;
    enum label_kind kind;
} names[] = {
    {"thought", LABEL_THOUGHT},     {"action input", LABEL_INPUT},      {"action", LABEL_ACTION},
    {"final answer", LABEL_ANSWER}, {"observation", LABEL_OBSERVATION}, {"user", LABEL_USER},
    {"human", LABEL_USER},          {"assistant", LABEL_ASSISTANT},
};

/* Notes whether any step looked at the end of the text, for then more text could change things. */
struct cursor {
    const char *at;
    bool met_end;
    bool is_in_bold;
};

static size_t skip_any(struct cursor *cursor, const char *characters)
{
    size_t count = strspn(cursor->at, characters);

    cursor->at += count;
    cursor->met_end |= !*cursor->at;
    return count;
}

/* Letter case does not matter, and a space in the word stands for an underscore or nothing too. */
static bool skip_word(struct cursor *cursor, const char *word)
{
    const char *at = cursor->at;

    for (; *word; word++) {
        cursor->met_end |= !*at;
        if (*word == ' ')
            at += *at == ' ' || *at == '_';
        else if (g_ascii_tolower(*at++) != *word)
            return false;
    }
    cursor->at = at;
    return true;
}

static bool at_line_end(struct cursor *cursor)
{
    skip_any(cursor, " \t\r");
    return !*cursor->at || *cursor->at == '\n';
}

static enum label_kind read_name(struct cursor *cursor)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (skip_word(cursor, names[i].name))
            return names[i].kind;
    return LABEL_NONE;
}

static enum label_kind read_label(struct cursor *cursor)
{
    skip_any(cursor, "# ");
    size_t open_marks = skip_any(cursor, "*_");
    enum label_kind kind = read_name(cursor);
    if (kind == LABEL_NONE)
        return LABEL_NONE;

    if (kind < LABEL_USER)
        skip_any(cursor, " 0123456789");
    bool is_closed = skip_any(cursor, "*_") || !open_marks;
    skip_any(cursor, " ");
    if (!skip_word(cursor, ":") && !skip_word(cursor, FULL_WIDTH_COLON))
        return kind == LABEL_ANSWER && at_line_end(cursor) ? kind : LABEL_NONE;

    while (!is_closed && (skip_word(cursor, "*") || skip_word(cursor, "_")))
        is_closed = --open_marks == 0;
    cursor->is_in_bold = !is_closed;
    return kind;
}

static bool is_call(struct cursor *cursor, const struct tool *const *tools)
{
    skip_any(cursor, "[`");
    for (const char *start = cursor->at; *tools; tools++, cursor->at = start)
        if (skip_word(cursor, (*tools)->name) && (at_line_end(cursor) || strchr("({", *cursor->at)))
            return true;
    return false;
}

/* Some servers send the start of the stop word before they stop. */
static bool is_cut_stop_word(const char *line)
{
    return strlen(line) >= SHORTEST_STOP_WORD && g_str_has_prefix("Observation", line);
}

static enum label_kind read_line(struct cursor *cursor, const struct tool *const *tools)
{
    const char *line = cursor->at;

    if (at_line_end(cursor))
        return LABEL_BLANK;

    const char *start = cursor->at;
    if (skip_word(cursor, "```")) {
        skip_any(cursor, "`");
        return at_line_end(cursor) ? LABEL_FENCE : LABEL_NAMED_FENCE;
    }
    enum label_kind kind = read_label(cursor);
    if (kind != LABEL_NONE)
        return kind;

    cursor->at = start;
    if (tools && is_call(cursor, tools))
        kind = LABEL_ACTION;
    else if (cursor->met_end && is_cut_stop_word(start))
        kind = LABEL_OBSERVATION;
    cursor->at = line;
    return kind;
}

struct label label_read(const char *line, bool is_last, const struct tool *const *tools)
{
    struct cursor cursor = {line};
    enum label_kind kind = read_line(&cursor, tools);

    return (struct label){cursor.met_end && !is_last ? LABEL_UNSURE : kind, cursor.at - line,
                          cursor.is_in_bold};
}
