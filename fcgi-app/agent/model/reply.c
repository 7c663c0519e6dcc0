/* Splits a reply into sections at its labels. The first usable call or answer decides it. */
#include "agent/model/reply.h"

#include <string.h>

#include "agent/model/label.h"
#include "agent/model/tags.h"

#define SPACE " \t\r\n"
#define NOWHERE SIZE_MAX
/* Reading on keeps the connection, brings the usage, and may show the decision to be a draft. */
#define MAX_BYTES_PAST_DECISION 2048

/* Follows brackets and quotes, since a label inside a JSON string is no label. */
struct nesting {
    int depth;
    char quote, previous;
    bool has_closed;
};

/* All that a lone closing tag undoes. Positions are offsets into the text. */
struct progress {
    enum label_kind section; /* LABEL_NONE before the first label */
    size_t start;            /* of the section's text */
    size_t scanned;
    bool is_mid_line;
    bool is_in_bold;
    struct nesting nesting;

    size_t said;       /* the answer has been passed on up to here; 0 if none has */
    size_t held_from;  /* unlabelled text may be a call from here on */
    bool has_prose;    /* there was unlabelled text, which could be reasoning */
    bool in_fence;     /* for an answer: the fence that wraps the reply */
    bool in_own_fence; /* one that the answer opened */

    char *action; /* awaiting its input */
    bool is_decided;
    struct reply reply;
};

struct reply_parser {
    struct reply_options options;
    struct tag_filter filter;
    GString *text; /* what the filter has let through */
    struct progress now;
    size_t bytes_past_decision;
};

static void clear_progress(struct progress *now)
{
    g_free(now->action);
    g_free(now->reply.thought);
    call_clear(&now->reply.call);
    *now = (struct progress){.held_from = NOWHERE};
}

ReplyParser *reply_parser_new(const struct reply_options *options)
{
    ReplyParser *parser = g_new(ReplyParser, 1);

    *parser =
        (ReplyParser){*options, {g_string_new(NULL)}, g_string_new(NULL), {.held_from = NOWHERE}};
    return parser;
}

void reply_parser_free(ReplyParser *parser)
{
    clear_progress(&parser->now);
    g_string_free(parser->filter.pending, true);
    g_string_free(parser->text, true);
    g_free(parser);
}

/* Space is passed on only between words, which trims the answer without seeing its end. */
static void say_up_to(ReplyParser *parser, size_t end)
{
    struct progress *now = &parser->now;
    const char *text = parser->text->str;
    size_t start = now->said ?: now->start + strspn(text + now->start, SPACE);

    while (end > start && strchr(now->is_in_bold ? SPACE "*" : SPACE, text[end - 1]))
        end--;
    if (end > start) {
        parser->options.say(text + start, end - start, parser->options.data);
        now->said = end;
    }
}

static void unsay(ReplyParser *parser)
{
    if (parser->now.said)
        parser->options.unsay(parser->options.data);
    parser->now.said = 0;
}

static char *section_text(const ReplyParser *parser)
{
    const struct progress *now = &parser->now;

    return g_strstrip(g_strndup(parser->text->str + now->start, now->scanned - now->start));
}

static void settle_answer(ReplyParser *parser)
{
    say_up_to(parser, parser->now.scanned);
    parser->now.is_decided = parser->now.reply.is_answer = parser->now.said > 0;
}

/* Takes over the call. Returns whether one was meant, usable or not. */
static bool settle_call(ReplyParser *parser, Call call)
{
    struct progress *now = &parser->now;
    bool is_meant = call.tool || call.problem || call.answer;

    if (is_meant)
        unsay(parser);
    if (call.answer && *g_strstrip(call.answer)) {
        parser->options.say(call.answer, strlen(call.answer), parser->options.data);
        now->said = now->scanned;
        now->is_decided = now->reply.is_answer = true;
    } else if (call.tool || (call.problem && !now->reply.call.problem)) {
        call_clear(&now->reply.call);
        now->reply.call = call;
        now->is_decided = call.tool != NULL;
        return true;
    }
    call_clear(&call);
    return is_meant;
}

/* Leaves out the fence round unlabelled text, if there is one round all of it. */
static void unwrap(ReplyParser *parser)
{
    struct progress *now = &parser->now;
    const char *text = parser->text->str, *start = text + now->start;

    start += strspn(start, SPACE);
    const char *close = g_str_has_prefix(start, "```") ? strstr(start, "\n```") : NULL;
    if (close && close + 4 + strspn(close + 4, SPACE) >= text + now->scanned) {
        now->start = strchr(start, '\n') - text;
        now->scanned = close - text;
    }
}

/* Unlabelled text is a call in JSON, or the answer, or a preamble to the label that follows. */
static void close_plain_text(ReplyParser *parser, enum label_kind next)
{
    g_autofree char *text = section_text(parser);
    const char *object = strchr(text, '{');

    if (object && settle_call(parser, call_read_object(parser->options.tools, object)))
        return;
    if (next == LABEL_NONE)
        unwrap(parser);
    if (next == LABEL_NONE || next == LABEL_USER || next == LABEL_OBSERVATION)
        settle_answer(parser);
    else
        unsay(parser);
}

/* `next` is LABEL_NONE at the end of the reply. */
static void close_section(ReplyParser *parser, enum label_kind next)
{
    struct progress *now = &parser->now;
    const struct tool *const *tools = parser->options.tools;
    g_autofree char *action = g_steal_pointer(&now->action);
    g_autofree char *text = section_text(parser);

    if (now->section == LABEL_NONE) {
        close_plain_text(parser, next);
    } else if (now->section == LABEL_ANSWER) {
        settle_answer(parser);
    } else if (now->section == LABEL_THOUGHT) {
        g_free(now->reply.thought);
        now->reply.thought = *text ? g_strndup(text, strcspn(text, "\r\n")) : NULL;
        /* With no label after it, JSON on a line of its own is meant as the call. */
        if (next == LABEL_NONE && strstr(text, "\n{"))
            settle_call(parser, call_read_object(tools, strstr(text, "\n{") + 1));
    } else if (now->section == LABEL_ACTION && next == LABEL_INPUT) {
        now->action = g_steal_pointer(&text);
    } else if (now->section == LABEL_ACTION) {
        settle_call(parser, call_read(tools, text, NULL));
    } else if (now->section == LABEL_INPUT && action) {
        settle_call(parser, call_read(tools, action, text));
    }
}

static void open_section(ReplyParser *parser, struct label label)
{
    struct progress *now = &parser->now;

    /* A model may begin by naming itself. */
    if (label.kind == LABEL_ASSISTANT && now->section == LABEL_NONE && !now->has_prose) {
        now->start = now->scanned += label.length;
        now->is_mid_line = false;
        return;
    }
    close_section(parser, label.kind);
    now->section = label.kind;
    now->is_in_bold = label.is_in_bold;
    now->start = now->scanned += label.length;
    now->is_mid_line = label.kind != LABEL_ANSWER;
    now->nesting = (struct nesting){0};
    now->reply.has_labels |= label.kind == LABEL_INPUT;
}

static void take_fence(ReplyParser *parser, bool is_named)
{
    struct progress *now = &parser->now;

    if (now->section != LABEL_ANSWER) {
        now->in_fence = is_named || !now->in_fence;
        now->held_from = MIN(now->held_from, now->scanned);
    } else if (now->in_fence && !now->in_own_fence && !is_named) {
        open_section(parser, (struct label){LABEL_OBSERVATION});
    } else {
        now->in_own_fence = is_named;
    }
}

/* Returns false if it is too soon to tell what the line is. */
static bool begin_line(ReplyParser *parser, bool is_last)
{
    struct progress *now = &parser->now;
    const char *line = parser->text->str + now->scanned;
    bool is_plain = now->section == LABEL_NONE;
    bool follows_answer_label = now->section == LABEL_ANSWER && now->scanned == now->start;
    struct label label = label_read(line, is_last, is_plain ? parser->options.tools : NULL);

    if (label.kind == LABEL_UNSURE)
        return false;
    /* There a model may write the label again, or copy an Observation's; no other counts. */
    if (follows_answer_label && label.kind != LABEL_ANSWER && label.kind != LABEL_OBSERVATION)
        label.kind = LABEL_NONE;
    now->is_mid_line = true;
    if (label.kind == LABEL_FENCE || label.kind == LABEL_NAMED_FENCE)
        take_fence(parser, label.kind == LABEL_NAMED_FENCE);
    else if (label.kind == LABEL_NONE)
        now->has_prose |= is_plain;
    else if (label.kind != LABEL_BLANK)
        open_section(parser, label);
    return true;
}

static void follow_nesting(struct nesting *nesting, char c, bool counts_parentheses)
{
    if (nesting->quote) {
        bool is_escaped = nesting->previous == '\\';
        if (c == nesting->quote && !is_escaped)
            nesting->quote = 0;
        nesting->previous = is_escaped ? ' ' : c;
        return;
    }
    if (c == '{' || (c == '(' && counts_parentheses))
        nesting->depth++;
    else if (nesting->depth && (c == '}' || (c == ')' && counts_parentheses)))
        nesting->has_closed = --nesting->depth == 0;
    else if (nesting->depth && (c == '"' || c == '\'') && strchr("{[(,:=", nesting->previous))
        nesting->quote = c;
    if (!g_ascii_isspace(c))
        nesting->previous = c;
}

static void scan_line(ReplyParser *parser)
{
    struct progress *now = &parser->now;
    const char *text = parser->text->str;
    bool may_hold_json = now->section != LABEL_ANSWER && now->section != LABEL_THOUGHT;

    while (now->is_mid_line && now->scanned < parser->text->len) {
        char c = text[now->scanned];
        if (may_hold_json)
            follow_nesting(&now->nesting, c, now->section == LABEL_ACTION);
        if (c == '{')
            now->held_from = MIN(now->held_from, now->scanned);
        now->is_mid_line = c != '\n' || now->nesting.quote;
        now->scanned++;
    }
}

static void say_what_is_sure(ReplyParser *parser)
{
    const struct progress *now = &parser->now;
    bool may_be_reasoning = !parser->filter.past_reasoning;

    if (now->is_decided || (may_be_reasoning && parser->options.starts_in_reasoning))
        return;
    if (now->section == LABEL_ANSWER && !(may_be_reasoning && now->has_prose))
        say_up_to(parser, now->scanned);
    else if (now->section == LABEL_NONE && parser->options.trusts_plain_text)
        say_up_to(parser, MIN(now->scanned, now->held_from));
}

static void take(ReplyParser *parser, const char *text, size_t length, bool is_last)
{
    struct progress *now = &parser->now;

    if (tag_filter_feed(&parser->filter, text, length, is_last, parser->text)) {
        unsay(parser);
        clear_progress(now);
        now->reply.had_lone_tag = true;
        parser->bytes_past_decision = 0;
    }
    while (!now->is_decided && now->scanned < parser->text->len) {
        if (!now->is_mid_line && !begin_line(parser, is_last))
            break;
        scan_line(parser);
    }
}

bool reply_parser_feed(ReplyParser *parser, const char *text, size_t length)
{
    if (parser->now.is_decided || parser->filter.past_end)
        parser->bytes_past_decision += length;
    take(parser, text, length, false);
    say_what_is_sure(parser);
    return parser->bytes_past_decision <= MAX_BYTES_PAST_DECISION;
}

const char *reply_parser_held_text(const ReplyParser *parser)
{
    const struct progress *now = &parser->now;
    bool is_held = now->section == LABEL_NONE && now->has_prose;

    return is_held && !parser->options.trusts_plain_text ? parser->text->str + now->start : NULL;
}

void reply_parser_trust_plain_text(ReplyParser *parser)
{
    parser->options.trusts_plain_text = true;
    say_what_is_sure(parser);
}

const struct reply *reply_parser_finish(ReplyParser *parser, bool is_cut)
{
    struct progress *now = &parser->now;
    struct reply *reply = &now->reply;

    take(parser, "", 0, true);
    bool is_call = now->section == LABEL_ACTION || now->section == LABEL_INPUT;
    if (!now->is_decided && (!is_cut || (is_call && now->nesting.has_closed)))
        close_section(parser, LABEL_NONE);
    if (now->is_decided)
        return reply;

    unsay(parser);
    if (!reply->call.problem)
        reply->call.problem = g_strdup(is_cut ? "Your reply was too long and was cut off."
                                              : "Your reply held no tool call and no answer.");
    return reply;
}
