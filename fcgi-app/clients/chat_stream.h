/* Turns the body of a 200 from a chat server into a ChatReply. */
#pragma once

#include "clients/chat_call.h"

typedef struct chat_stream ChatStream;

/* Borrows the request. */
ChatStream *chat_stream_new(const struct chat_request *request);

/* Returns false when the rest is of no use. */
bool chat_stream_feed(ChatStream *stream, const char *bytes, size_t length);

/* Whether the model has written anything, reasoning included; and whether it has finished. */
bool chat_stream_has_begun(const ChatStream *stream);
bool chat_stream_has_ended(const ChatStream *stream);

/* Frees the stream. One that broke off gives CHAT_FALTERED and leaves the cause to the caller. */
ChatReply *chat_stream_finish(ChatStream *stream);
