/* The chunks of a chat completion, as servers really send them. */
#include "clients/chat_stream.h"

#include <string.h>

#include "clients/chat_error.h"
#include "clients/span.h"
#include "clients/sse.h"

#define MAX_CALLS 16
#define MAX_REPLY_BYTES (1 << 20)
#define BYTES_PER_TOKEN 4
#define MAX_BYTES_PER_TOKEN 32
#define INSTRUCTIONS_BYTES 1000

struct chat_stream {
    const struct chat_request *request;
    ChatReply *reply;
    SseReader *events;
    GString *document; /* the body, if the server ignored "stream" */
    GString *unsent;   /* content that may end inside a character */
    size_t written;    /* by the model, in bytes of any kind */
    bool has_body, has_usage, has_ended, is_closed, is_llama_cpp;
};

static void clear_call(void *data)
{
    struct chat_call *call = data;

    g_string_free(call->id, true);
    g_string_free(call->name, true);
    g_string_free(call->arguments, true);
    g_free(call->extra_content);
}

void chat_reply_free(ChatReply *reply)
{
    g_string_free(reply->text, true);
    g_string_free(reply->reasoning_content, true);
    g_string_free(reply->reasoning_details, true);
    g_array_unref(reply->calls);
    g_free(reply->cause);
    g_free(reply);
}

static void end_with(ChatStream *stream, enum chat_outcome outcome, const char *cause)
{
    if (!stream->has_ended) {
        stream->reply->outcome = outcome;
        stream->reply->cause = g_strdup(cause);
    }
    stream->has_ended = true;
}

static void take_error(ChatStream *stream, const char *body, size_t length)
{
    g_clear_pointer(&stream->reply->cause, g_free);
    chat_error_read(stream->reply, stream->request, 0, body, length);
    stream->has_ended = stream->is_closed = true;
}

/* How many bytes at the end await the rest of their character or surrogate pair. */
static size_t unfinished_bytes(const GString *text)
{
    for (size_t back = 1; back <= MIN(text->len, 3); back++) {
        guchar byte = text->str[text->len - back];
        if ((byte & 0xc0) == 0x80)
            continue;
        bool is_half = byte == 0xed && back == 3 && (guchar)text->str[text->len - 2] >> 4 == 0xa;
        return is_half || (size_t)g_utf8_skip[byte] > back ? back : 0;
    }
    return 0;
}

static void take_text(ChatStream *stream, struct span string)
{
    const struct chat_request *request = stream->request;
    GString *text = stream->reply->text, *unsent = stream->unsent;
    size_t start = text->len;

    span_append_text(unsent, string);
    size_t whole = unsent->len - unfinished_bytes(unsent);
    if (g_utf8_validate_len(unsent->str, whole, NULL)) {
        g_string_append_len(text, unsent->str, whole);
    } else {
        g_autofree char *mended = g_utf8_make_valid(unsent->str, whole);
        g_string_append(text, mended);
    }
    g_string_erase(unsent, 0, whole);
    stream->written += whole;

    if (whole && request->on_text && !stream->is_closed &&
        !request->on_text(text->str + start, text->len - start, request->data)) {
        end_with(stream, CHAT_COMPLETE, NULL);
        stream->is_closed = true;
    }
}

static void take_content(ChatStream *stream, struct span content)
{
    if (!span_opens(content, '[')) {
        take_text(stream, content);
        return;
    }
    for (struct span part; span_next(&content, NULL, &part);)
        if (span_is(span_get(part, "type"), "text"))
            take_text(stream, span_get(part, "text"));
}

/*
 * Servers omit indexes, reuse them, and repeat or blank ids and names. So a fragment continues the
 * latest call under its index, unless its id or a name after whole arguments shows it to be new.
 */
static struct chat_call *continued_call(GArray *calls, gint64 index, const char *id, bool is_named)
{
    for (guint i = calls->len; i-- > 0;) {
        struct chat_call *call = &g_array_index(calls, struct chat_call, i);
        if (index >= 0 && call->index >= 0 && index != call->index)
            continue;
        if (!is_named || !call->name->len)
            return call;
        if (*id && call->id->len && !g_str_equal(id, call->id->str) && call->arguments->len)
            return NULL;
        return span_of(call->arguments->str, call->arguments->len).at ? NULL : call;
    }
    if (is_named || !calls->len)
        return NULL;

    struct chat_call *latest = &g_array_index(calls, struct chat_call, calls->len - 1);
    return !*id || g_str_equal(id, latest->id->str) ? latest : NULL;
}

static void take_fragment(ChatStream *stream, struct span fragment, struct span function)
{
    GArray *calls = stream->reply->calls;
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    gint64 index = span_count(span_get(fragment, "index"));
    struct span arguments = span_get(function, "arguments");
    struct span extra = span_get(fragment, "extra_content");

    span_append_text(id, span_get(fragment, "id"));
    span_append_text(name, span_get(function, "name"));
    stream->written += name->len + (arguments.end - arguments.at);

    struct chat_call *call = continued_call(calls, index, id->str, name->len);
    if (!call) {
        if (calls->len == MAX_CALLS)
            return;
        struct chat_call new = {index, g_string_new(id->str), g_string_new(""), g_string_new("")};
        g_array_append_val(calls, new);
        call = &g_array_index(calls, struct chat_call, calls->len - 1);
    }
    if (!g_string_equal(call->name, name))
        g_string_append(call->name, name->str);
    if (span_opens(extra, '{')) {
        g_free(call->extra_content);
        call->extra_content = g_strndup(extra.at, extra.end - extra.at);
    }
    /* Some announce a call with empty arguments, and then send the real ones. */
    if (g_str_equal(call->arguments->str, "{}"))
        g_string_truncate(call->arguments, 0);
    if (span_opens(arguments, '{'))
        g_string_append_len(call->arguments, arguments.at, arguments.end - arguments.at);
    else
        span_append_text(call->arguments, arguments);
}

static void take_reasoning(ChatStream *stream, struct span key, struct span value)
{
    ChatReply *reply = stream->reply;

    if (span_is(key, "reasoning_content"))
        span_append_text(reply->reasoning_content, value);
    stream->written += value.end - value.at;
}

/* Their wrapping is longer than their words, so they do not count as written. */
static void take_details(ChatStream *stream, struct span details)
{
    GString *kept = stream->reply->reasoning_details;

    for (struct span item; span_next(&details, NULL, &item) && kept->len < MAX_REPLY_BYTES;)
        if (item.at)
            g_string_append_c(g_string_append_len(kept, item.at, item.end - item.at), ',');
}

static void take_delta(ChatStream *stream, struct span delta)
{
    for (struct span key, value; span_next(&delta, &key, &value);) {
        if (!value.at || span_is(value, ""))
            continue;
        if (span_is(key, "content"))
            take_content(stream, value);
        else if (span_is(key, "tool_calls"))
            for (struct span fragment; span_next(&value, NULL, &fragment);)
                take_fragment(stream, fragment, span_get(fragment, "function"));
        else if (span_is(key, "function_call"))
            take_fragment(stream, value, value);
        else if (span_is(key, "reasoning_content") || span_is(key, "reasoning"))
            take_reasoning(stream, key, value);
        else if (span_is(key, "reasoning_details"))
            take_details(stream, value);
        else if (span_is(key, "refusal"))
            end_with(stream, CHAT_REJECTED, "The model refused the request.");
    }
}

static void take_finish(ChatStream *stream, struct span reason)
{
    if (span_is(reason, "length"))
        end_with(stream, CHAT_OUT_OF_TOKENS, "The reply reached the limit on tokens.");
    else if (span_is(reason, "content_filter"))
        end_with(stream, CHAT_REJECTED, "The provider's moderation stopped the reply.");
    else if (span_is(reason, "error") || span_is(reason, "abort"))
        end_with(stream, CHAT_FALTERED, "The server failed in the middle of the reply.");
    else if (reason.at && !span_is(reason, ""))
        end_with(stream, CHAT_COMPLETE, NULL);
}

static void take_choice(ChatStream *stream, struct span choice)
{
    struct span reason = {0};

    for (struct span key, value; span_next(&choice, &key, &value);) {
        if (span_is(key, "delta") || (stream->document && span_is(key, "message")))
            take_delta(stream, value);
        else if (span_is(key, "finish_reason"))
            reason = value;
    }
    take_finish(stream, reason);
}

static void take_usage(ChatStream *stream, struct span usage)
{
    gint64 prompt = span_count(span_get(usage, "prompt_tokens"));
    gint64 completion = span_count(span_get(usage, "completion_tokens"));

    if (prompt > 0 || completion > 0) {
        stream->reply->prompt_tokens = MAX(prompt, 0);
        stream->reply->completion_tokens = MAX(completion, 0);
        stream->has_usage = true;
    }
}

static void take_chunk(const char *event, size_t length, bool is_error, void *data)
{
    ChatStream *stream = data;
    struct span chunk = span_of(event, length), choice;

    if (stream->is_closed)
        return;
    if (g_str_has_prefix(event, "[DONE]")) {
        end_with(stream, CHAT_COMPLETE, NULL);
        return;
    }
    /* A chunk that cannot be read may have held words: the rest would be another answer. */
    if (!is_error && *event == '{' && !chunk.at) {
        end_with(stream, CHAT_FALTERED, "The server sent a chunk that is not JSON.");
        stream->is_closed = true;
    }
    for (struct span key, value; span_next(&chunk, &key, &value);) {
        if (span_is(key, "choices") && span_next(&value, NULL, &choice))
            take_choice(stream, choice);
        else if (span_is(key, "usage"))
            take_usage(stream, value);
        else if (span_is(key, "timings"))
            stream->is_llama_cpp = true;
        else if (span_is(key, "error"))
            is_error |= value.at != NULL;
        else if (span_is(key, "object"))
            is_error |= span_is(value, "error");
    }
    if (is_error)
        take_error(stream, event, length);
}

ChatStream *chat_stream_new(const struct chat_request *request)
{
    ChatStream *stream = g_new(ChatStream, 1);
    ChatReply *reply = g_new(ChatReply, 1);

    *reply = (ChatReply){CHAT_FALTERED, .text = g_string_new(NULL),
                         .reasoning_content = g_string_new(NULL),
                         .reasoning_details = g_string_new(NULL),
                         .calls = g_array_new(false, false, sizeof(struct chat_call))};
    g_array_set_clear_func(reply->calls, clear_call);
    *stream = (ChatStream){request, reply, sse_reader_new(take_chunk, stream),
                           .unsent = g_string_new(NULL)};
    return stream;
}

bool chat_stream_feed(ChatStream *stream, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && !stream->has_body; i++) {
        stream->has_body = !g_ascii_isspace(bytes[i]);
        if (bytes[i] == '{')
            stream->document = g_string_new(NULL);
    }
    if (stream->document)
        return g_string_append_len(stream->document, bytes, length)->len <= MAX_REPLY_BYTES;
    if (!sse_reader_feed(stream->events, bytes, length))
        return false;

    /* Not every server honours max_tokens. */
    if (stream->written > (size_t)stream->request->max_tokens * MAX_BYTES_PER_TOKEN) {
        end_with(stream, CHAT_OUT_OF_TOKENS, "The reply ran past the limit on tokens.");
        stream->is_closed = true;
    }
    return !stream->is_closed;
}

bool chat_stream_has_begun(const ChatStream *stream)
{
    return stream->written > 0;
}

bool chat_stream_has_ended(const ChatStream *stream)
{
    return stream->has_ended;
}

static void mend(GString *text)
{
    g_autofree char *mended = g_utf8_make_valid(text->str, text->len);

    g_string_assign(text, mended);
}

/*
 * llama.cpp leaves out the tools without a word if the model's template has no place for them. It
 * shows in a prompt of far too few tokens. Messages count only as far as the instructions go, since
 * a customer can write text that takes very few.
 */
static bool dropped_the_tools(const ChatStream *stream)
{
    const struct chat_request *request = stream->request;

    if (!stream->is_llama_cpp || !stream->has_usage || !request->tools || request->forbids_calls ||
        stream->reply->calls->len)
        return false;

    gint64 sent = strlen(request->tools) + strnlen(request->messages, INSTRUCTIONS_BYTES);
    return stream->reply->prompt_tokens < sent / BYTES_PER_TOKEN / 2;
}

ChatReply *chat_stream_finish(ChatStream *stream)
{
    const struct chat_request *request = stream->request;
    ChatReply *reply = stream->reply;

    if (stream->document) {
        take_chunk(stream->document->str, stream->document->len, false, stream);
        if (stream->written)
            end_with(stream, CHAT_COMPLETE, NULL);
        g_string_free(stream->document, true);
    }
    for (guint i = 0; i < reply->calls->len; i++) {
        mend(g_array_index(reply->calls, struct chat_call, i).name);
        mend(g_array_index(reply->calls, struct chat_call, i).arguments);
    }
    mend(reply->reasoning_content);
    if (dropped_the_tools(stream)) {
        reply->outcome = CHAT_QUIRK;
        reply->quirk = QUIRK_NO_TOOLS;
        g_free(reply->cause);
        reply->cause = g_strdup("The server leaves out the tools: the model's template has none.");
    }
    if (!stream->has_usage && stream->written) {
        size_t sent = strlen(request->messages) + (request->tools ? strlen(request->tools) : 0);
        reply->prompt_tokens = sent / BYTES_PER_TOKEN;
        reply->completion_tokens = stream->written / BYTES_PER_TOKEN + 1;
    }
    sse_reader_free(stream->events);
    g_string_free(stream->unsent, true);
    g_free(stream);
    return reply;
}
