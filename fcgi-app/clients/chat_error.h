/* Reads a chat server's error for what can be done about it. */
#pragma once

#include "clients/chat_call.h"

/* Sets the outcome, quirk and cause. `status` is 0 for an error inside a 200. */
void chat_error_read(ChatReply *reply, const struct chat_request *request, int status,
                     const char *body, size_t length);
