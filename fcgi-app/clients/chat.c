/* One request to a chat server, and the waiting for it. */
#include "clients/chat.h"

#include <string.h>

#include "base/json.h"
#include "clients/chat_error.h"
#include "clients/chat_stream.h"

/* After the last word come the usage and the end of the body, which keeps the connection. */
#define LINGER_US (500 * G_TIME_SPAN_MILLISECOND)
/* A failure that took this long to show is not worth a second wait. */
#define SLOW_FAILURE_MS 5000

struct exchange {
    const struct chat_request *request;
    struct http_request http;
    ChatStream *stream;
    gint64 heard_at;
    bool is_abandoned;
};

/* Takes `body`. */
static char *merge(char *body, const char *extra_body)
{
    g_autofree char *own = body;
    g_autoptr(json_object) merged = json_parse(own, -1, NULL);
    g_autoptr(json_object) extra = json_parse(extra_body, -1, NULL);

    if (!merged || !extra)
        return g_steal_pointer(&own);
    json_object_object_foreach (extra, key, value) {
        if (value)
            json_set(merged, key, json_object_get(value));
        else
            json_object_object_del(merged, key);
    }
    return g_strdup(json_dump(merged));
}

static char *request_body(const struct chat_request *request)
{
    GString *body = g_string_sized_new(8192);
    unsigned quirks = request->quirks;

    g_string_append(body, "{\"model\":");
    json_append_string(body, request->server->model, -1);
    g_string_append_printf(body, ",\"stream\":true,\"%s\":%d",
                           quirks & QUIRK_NO_MAX_TOKENS ? "max_completion_tokens" : "max_tokens",
                           request->max_tokens);
    if (!(quirks & QUIRK_NO_STREAM_OPTIONS))
        g_string_append(body, ",\"stream_options\":{\"include_usage\":true}");
    if (!(quirks & QUIRK_NO_TEMPERATURE))
        g_string_append(body, ",\"temperature\":0.2");
    if (request->stop && !(quirks & QUIRK_NO_STOP)) {
        g_string_append(body, ",\"stop\":[");
        json_append_string(body, request->stop, -1);
        g_string_append_c(body, ']');
    }
    if (request->tools) {
        g_string_append(body, ",\"tools\":");
        g_string_append(body, request->tools);
        if (quirks & QUIRK_NO_REASONING)
            g_string_append(body, ",\"reasoning_effort\":\"none\"");
        if (request->forbids_calls && !(quirks & QUIRK_NO_TOOL_CHOICE))
            g_string_append(body, ",\"tool_choice\":\"none\"");
    }
    g_string_append(body, ",\"messages\":");
    g_string_append(body, request->messages);
    g_string_append_c(body, '}');

    char *text = g_string_free(body, false);
    return request->server->extra_body ? merge(text, request->server->extra_body) : text;
}

static bool on_data(const char *bytes, size_t length, void *data)
{
    struct exchange *exchange = data;
    const struct chat_request *request = exchange->request;
    bool had_ended = chat_stream_has_ended(exchange->stream);
    bool wants_more = chat_stream_feed(exchange->stream, bytes, length);

    if (!had_ended)
        exchange->heard_at = g_get_monotonic_time();
    bool is_paced = request->pace_ms && !chat_stream_has_ended(exchange->stream);
    exchange->http.pace_ms = is_paced ? request->pace_ms(request->data) : 0;
    return wants_more;
}

static bool on_wait(void *data)
{
    struct exchange *exchange = data;
    const struct chat_request *request = exchange->request;

    if (chat_stream_has_ended(exchange->stream))
        return g_get_monotonic_time() - exchange->heard_at < LINGER_US;
    exchange->is_abandoned = request->on_wait && !request->on_wait(request->data);
    return !exchange->is_abandoned;
}

static gint64 ms_since(gint64 moment)
{
    return (g_get_monotonic_time() - moment) / G_TIME_SPAN_MILLISECOND;
}

ChatReply *chat_send(Http *http, const struct chat_request *request)
{
    const struct chat_server *server = request->server;
    const char *slash = g_str_has_suffix(server->base_url, "/") ? "" : "/";
    g_autofree char *url = g_strconcat(server->base_url, slash, "chat/completions", NULL);
    g_autofree char *body = request_body(request);
    gint64 sent_at = g_get_monotonic_time();
    struct exchange exchange = {
        .request = request,
        .http = {.url = url,
                 .bearer = server->api_key,
                 .json = body,
                 .silence_ms = server->silence_ms,
                 .on_data = on_data,
                 .on_wait = on_wait,
                 .data = &exchange},
        .stream = chat_stream_new(request),
        .heard_at = sent_at,
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(HttpResponse) response = http_send(http, &exchange.http, &error);
    bool has_begun = chat_stream_has_begun(exchange.stream);
    ChatReply *reply = chat_stream_finish(exchange.stream);

    if (reply->outcome != CHAT_FALTERED || reply->cause)
        return reply;

    if (exchange.is_abandoned) {
        /* Keep-alive comments break the silence, but they are no sign of a model. */
        bool is_silent = !has_begun && ms_since(sent_at) >= server->silence_ms;
        reply->outcome = is_silent ? CHAT_DOWN : CHAT_ABANDONED;
        reply->cause = g_strdup("The model did not finish in time.");
    } else if (!response) {
        if (ms_since(exchange.heard_at) >= MIN(server->silence_ms * 9 / 10, SLOW_FAILURE_MS))
            reply->outcome = CHAT_DOWN;
        reply->cause = g_strdup_printf("The connection to the server failed: %s.", error->message);
    } else if (response->status / 100 != 2) {
        chat_error_read(reply, request, response->status, response->body->str, response->body->len);
        reply->retry_after_ms = response->retry_after_ms;
    } else {
        reply->cause = g_strdup(has_begun ? "The reply broke off before its end."
                                          : "The server sent no chat completion.");
    }
    return reply;
}

static bool is_before(void *deadline)
{
    return g_get_monotonic_time() < *(gint64 *)deadline;
}

/* Text alone is sent as a string, which every server takes. */
static json_object *user_message(const char *text, const char *picture_url)
{
    json_object *message = json_texts("role", "user", "content", text, NULL);

    if (picture_url) {
        json_object *parts = json_object_new_array(),
                    *picture = json_texts("type", "image_url", NULL);

        json_set(picture, "image_url", json_texts("url", picture_url, NULL));
        json_object_array_add(parts, json_texts("type", "text", "text", text, NULL));
        json_object_array_add(parts, picture);
        json_set(message, "content", parts);
    }
    return message;
}

static char *question_messages(const struct chat_question *question, unsigned quirks)
{
    g_autoptr(json_object) messages = json_object_new_array();
    g_autofree char *both = g_strconcat(question->instructions, "\n\n", question->text, NULL);
    bool has_system = !(quirks & QUIRK_NO_SYSTEM_ROLE);

    if (has_system)
        json_object_array_add(
            messages, json_texts("role", "system", "content", question->instructions, NULL));
    json_object_array_add(messages,
                          user_message(has_system ? question->text : both, question->picture_url));
    return g_strdup(json_dump(messages));
}

char *chat_complete(Http *http, const struct chat_server *server,
                    const struct chat_question *question, gint64 deadline, GError **error)
{
    /* This ends, since no quirk is asked for twice. */
    for (unsigned quirks = 0;;) {
        g_autofree char *messages = question_messages(question, quirks);
        struct chat_request request = {server,
                                       messages,
                                       .max_tokens = question->max_tokens,
                                       .quirks = quirks,
                                       .on_wait = question->on_wait ?: is_before,
                                       .data = question->on_wait ? question->data : &deadline};
        g_autoptr(ChatReply) reply = chat_send(http, &request);

        if (question->outcome)
            *question->outcome = reply->outcome;
        if (reply->outcome == CHAT_COMPLETE) {
            const char *close = g_strrstr(reply->text->str, "</think>");
            return g_strstrip(g_strdup(close ? close + strlen("</think>") : reply->text->str));
        }
        if (reply->outcome != CHAT_QUIRK)
            return fail(error, ERROR_UNAVAILABLE, "%s", reply->cause);
        quirks |= reply->quirk;
    }
}
