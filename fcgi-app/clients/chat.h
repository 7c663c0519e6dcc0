/* Streamed chat completions from any OpenAI-compatible server. */
#pragma once

#include "clients/chat_call.h"
#include "clients/http.h"

ChatReply *chat_send(Http *http, const struct chat_request *request);

struct chat_question {
    const char *instructions, *text;
    int max_tokens;
    const char *picture_url;     /* a data: URL, or NULL */
    bool (*on_wait)(void *data); /* optional: as in struct chat_request, in place of the deadline */
    void *data;
    enum chat_outcome *outcome; /* optional: is told how it ended */
};

/*
 * One whole answer to one question, without its reasoning. It works round refused parameters; any
 * other failure, or passing `deadline` (by g_get_monotonic_time()), is ERROR_UNAVAILABLE.
 */
char *chat_complete(Http *http, const struct chat_server *server,
                    const struct chat_question *question, gint64 deadline, GError **error);
