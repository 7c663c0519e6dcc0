/* One call to a chat server: what is asked, and what comes back. */
#pragma once

#include "base/json.h"

struct chat_server {
    const char *base_url; /* ends in /v1 */
    const char *api_key;  /* may be NULL */
    const char *model;
    int silence_ms;
    const char *extra_body; /* a JSON object whose members replace the request's; may be NULL */
};

/* What a server refuses, so that a request must do without it. */
enum chat_quirk {
    QUIRK_NO_TOOL_CHOICE = 1 << 0,
    QUIRK_NO_TOOLS = 1 << 1,
    QUIRK_NO_SYSTEM_ROLE = 1 << 2,
    QUIRK_NO_STOP = 1 << 3,
    QUIRK_NO_TEMPERATURE = 1 << 4,
    QUIRK_NO_STREAM_OPTIONS = 1 << 5,
    QUIRK_NO_MAX_TOKENS = 1 << 6,    /* it wants max_completion_tokens */
    QUIRK_NO_REASONING = 1 << 7,     /* it takes tools only with a reasoning_effort of "none" */
    QUIRK_NO_FOREIGN_CALLS = 1 << 8, /* every call in the messages must bring the server's echo */
    QUIRK_LAST = QUIRK_NO_FOREIGN_CALLS,
};

struct chat_request {
    const struct chat_server *server;
    const char *messages; /* a JSON array; its writer honours the quirks that concern it */
    const char *tools;    /* a JSON array, or NULL */
    bool forbids_calls;   /* the tools are listed only to keep the prompt's prefix */
    const char *stop;     /* may be NULL */
    int max_tokens;
    unsigned quirks;

    /* Takes the content as it arrives, in whole characters. Returning false ends the reply. */
    bool (*on_text)(const char *text, size_t length, void *data);
    /* Called before each wait, and at least once a second. Returning false abandons the call. */
    bool (*on_wait)(void *data);
    /* Optional: how long the reply may now gather between reads, which saves wake-ups. */
    int (*pace_ms)(void *data);
    void *data;
};

/* How a call ended, by what the caller can do about it. */
enum chat_outcome {
    CHAT_COMPLETE,
    CHAT_OUT_OF_TOKENS, /* a reply, but cut off at max_tokens */
    CHAT_ABANDONED,     /* by on_wait */
    CHAT_QUIRK,         /* send it again with `quirk` */
    CHAT_OVERFLOW,      /* send less */
    CHAT_REJECTED,      /* this request will not do, though others may */
    CHAT_FALTERED,      /* throttled, broken or cut off: worth another try */
    CHAT_DOWN,          /* silent, unpaid or wrongly set up: no request will do for now */
};

/* A native tool call, as the model wrote it. */
struct chat_call {
    gint64 index;
    GString *id, *name, *arguments;
    char *extra_content; /* JSON, which holds Gemini's thought signature; may be NULL */
};

typedef struct chat_reply {
    enum chat_outcome outcome;
    enum chat_quirk quirk;
    int retry_after_ms;
    char *cause; /* of a failure: for the operator, never for a customer */

    GString *text; /* without the reasoning that the server sent apart */
    GString *reasoning_content;
    GString *reasoning_details; /* the elements of a JSON array, each followed by a comma */
    GArray *calls;              /* of struct chat_call */
    gint64 prompt_tokens, completion_tokens; /* estimated, if the server did not count */
} ChatReply;

/* An empty reply, which has CHAT_FALTERED until it is told otherwise. */
ChatReply *chat_reply_new(void);
void chat_reply_free(ChatReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChatReply, chat_reply_free)

/*
 * What the server sent with a call and wants back with it: {id, message, call}, where the last two
 * hold further members for the assistant's message and for the call. NULL if it sent nothing.
 */
json_object *chat_reply_echo(const ChatReply *reply, const struct chat_call *call);
