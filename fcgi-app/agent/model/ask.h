/* One request to a model: its reply flows through the parser and the fact check to the customer. */
#pragma once

#include "agent/model/prompt.h"
#include "agent/planner.h"
#include "clients/chat.h"

struct question {
    const Prompt *prompt;
    const char *model;
    unsigned quirks; /* QUIRK_NO_TOOLS asks in text mode */
    enum prompt_size size;
    const struct correction *correction; /* may be NULL */
    bool calls_natively; /* the model is known to, so its text is for the customer */
    json_object *echoes; /* see struct prompt_style */
};

enum verdict_kind {
    VERDICT_FAILED,      /* no reply: see `chat` */
    VERDICT_DECIDED,     /* `decision` has a call, or the answer has been said */
    VERDICT_MALFORMED,   /* see `correction` */
    VERDICT_UNSUPPORTED, /* the fact check stopped the answer: see `correction` */
};

typedef struct verdict {
    enum verdict_kind kind;
    ChatReply *chat;
    Decision decision;
    json_object *echo; /* to go back with the call; may be NULL */
    bool is_baseless;  /* it was stopped for a statement that no look-up bears on */
    bool admits;       /* it says that it does not know */
    struct correction correction;
    bool called_in_text;     /* the model wrote an Action Input */
    bool called_in_content;  /* it was offered tools, and wrote its call as JSON in its text */
    bool began_in_reasoning; /* its reply had a lone closing tag */
    bool withdrew_words;     /* something had passed for the answer, and was not */
} Verdict;

struct chat_server model_server(const Settings *settings, const char *model);

/* Counts the tokens in the turn, and leaves no words there but a whole answer. */
Verdict model_ask(Turn *turn, const struct question *question);

void correction_clear(struct correction *correction);
void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)
