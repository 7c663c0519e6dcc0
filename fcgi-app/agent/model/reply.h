/*
 * The one parser for what a model writes, in native and text mode alike. It reads the reply as it
 * arrives, passes on the answer's text, and gives the same result however the reply is cut.
 */
#pragma once

#include "agent/model/call.h"

typedef struct reply_parser ReplyParser;

struct reply_options {
    const struct tool *const *tools;
    /* Pass on unlabelled text at once, though it may prove to be a preamble or reasoning. */
    bool trusts_plain_text;
    /* The model's template opens its reasoning unseen, so trust nothing before a closing tag. */
    bool starts_in_reasoning;

    void (*say)(const char *text, size_t length, void *data); /* the next piece of the answer */
    void (*unsay)(void *data);                                /* those pieces were no answer */
    void *data;
};

/* An answer, which has been said in full; or else `call` has a tool or a problem. */
struct reply {
    bool is_answer;
    Call call;
    char *thought;     /* the Thought before the call or answer, if there was one */
    bool has_labels;   /* it was written as text ReAct */
    bool had_lone_tag; /* it began with reasoning that no tag opened */
};

ReplyParser *reply_parser_new(const struct reply_options *options);
void reply_parser_free(ReplyParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReplyParser, reply_parser_free)

/* Takes text with no NUL. Returns false once the model has run on long past its decision. */
bool reply_parser_feed(ReplyParser *parser, const char *text, size_t length);

/* The unlabelled text that the reply has so far consisted of, if it is held back; else NULL. */
const char *reply_parser_held_text(const ReplyParser *parser);

/* Passes that text on, and sets `trusts_plain_text` for the rest. */
void reply_parser_trust_plain_text(ReplyParser *parser);

/* `is_cut`: the model was stopped at the limit on tokens. The parser owns the result. */
const struct reply *reply_parser_finish(ReplyParser *parser, bool is_cut);
