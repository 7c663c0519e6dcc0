/* The chunks of a chat completion, as servers really send them. */
#include "clients/chat_stream.h"

#include <string.h>

#include "clients/chat_error.h"
#include "clients/sse.h"

#define MAX_CALLS 16
#define MAX_REPLY_BYTES (1 << 20)
#define BYTES_PER_TOKEN 4
#define MAX_BYTES_PER_TOKEN 32
#define INSTRUCTIONS_BYTES 1000
#define CONTENT "\"content\":\""
#define ESCAPE_BYTES 6 /* as in \ud83c */

struct chat_stream {
    const struct chat_request *request;
    ChatReply *reply;
    SseReader *events;
    json_tokener *tokener;
    char half_pair[ESCAPE_BYTES]; /* see rejoin_pairs() */
    GString *document;            /* the body, if the server ignored "stream" */
    GString *mould;               /* see fits_mould() */
    size_t mould_gap;             /* where its text was */
    GString *unsent;              /* content that may end inside a character */
    size_t written;               /* by the model, in bytes of any kind */
    bool has_body, has_usage, has_ended, is_closed, is_llama_cpp;
};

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

/* A string's bytes, which may not be valid UTF-8. Any other value counts as "". */
static const char *text_of(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

static bool has(json_object *object, const char *key, const char *text)
{
    return g_str_equal(text_of(json_get(object, key)), text);
}

/* A whole number that is not negative, or else -1. */
static gint64 count_of(json_object *value)
{
    return json_object_is_type(value, json_type_int) ? MAX(json_object_get_int(value), -1) : -1;
}

/* How many bytes at the end await the rest of their character. */
static size_t unfinished_bytes(const GString *text)
{
    for (size_t back = 1; back <= MIN(text->len, 3); back++) {
        guchar byte = text->str[text->len - back];
        if ((byte & 0xc0) != 0x80)
            return (size_t)g_utf8_skip[byte] > back ? back : 0;
    }
    return 0;
}

static void take_bytes(ChatStream *stream, const char *bytes, size_t length)
{
    const struct chat_request *request = stream->request;
    GString *text = stream->reply->text, *unsent = stream->unsent;
    size_t start = text->len;

    g_string_append_len(unsent, bytes, (gssize)length);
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

static void take_text(ChatStream *stream, json_object *string)
{
    take_bytes(stream, text_of(string), json_object_get_string_len(string));
}

/* Whether the arguments so far close every bracket that they open. They need not be valid JSON. */
static bool is_whole(const GString *arguments)
{
    int depth = 0;
    bool is_quoted = false;

    for (const char *at = arguments->str; *at; at += 1 + (*at == '\\' && at[1])) {
        is_quoted ^= *at == '"';
        depth += !is_quoted && *at == '{';
        if (!is_quoted && *at == '}' && --depth == 0)
            return true;
    }
    return false;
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
        return is_whole(call->arguments) ? NULL : call;
    }
    if (is_named || !calls->len)
        return NULL;

    struct chat_call *latest = &g_array_index(calls, struct chat_call, calls->len - 1);
    return !*id || g_str_equal(id, latest->id->str) ? latest : NULL;
}

static void take_fragment(ChatStream *stream, json_object *fragment, json_object *function)
{
    GArray *calls = stream->reply->calls;
    const char *id = text_of(json_get(fragment, "id")), *name = text_of(json_get(function, "name"));
    gint64 index = count_of(json_get(fragment, "index"));
    json_object *given = json_get(function, "arguments");
    json_object *extra = json_get(fragment, "extra_content");
    const char *arguments =
        json_object_is_type(given, json_type_object) ? json_dump(given) : text_of(given);
    struct chat_call *call = continued_call(calls, index, id, *name);

    stream->written += strlen(name) + strlen(arguments);
    if (!call) {
        if (calls->len == MAX_CALLS)
            return;
        struct chat_call new = {index, g_string_new(id), g_string_new(""), g_string_new("")};
        g_array_append_val(calls, new);
        call = &g_array_index(calls, struct chat_call, calls->len - 1);
    }
    if (!g_str_equal(call->name->str, name))
        g_string_append(call->name, name);
    if (json_object_is_type(extra, json_type_object)) {
        g_free(call->extra_content);
        call->extra_content = g_strdup(json_dump(extra));
    }
    /* Some announce a call with empty arguments, and then send the real ones. */
    if (g_str_equal(call->arguments->str, "{}"))
        g_string_truncate(call->arguments, 0);
    g_string_append(call->arguments, arguments);
}

static void take_delta(ChatStream *stream, json_object *delta)
{
    ChatReply *reply = stream->reply;
    json_object *content = json_get(delta, "content"), *call = json_get(delta, "function_call");
    const char *reasoning = text_of(json_get(delta, "reasoning_content"));

    take_text(stream, content);
    JSON_FOREACH (part, content)
        if (has(part, "type", "text"))
            take_text(stream, json_get(part, "text"));
    JSON_FOREACH (fragment, json_get(delta, "tool_calls"))
        take_fragment(stream, fragment, json_get(fragment, "function"));
    if (call)
        take_fragment(stream, call, call);

    g_string_append(reply->reasoning_content, reasoning);
    stream->written += strlen(reasoning) + strlen(text_of(json_get(delta, "reasoning")));
    /* The details are mostly wrapping, so they do not count as written. */
    JSON_FOREACH (item, json_get(delta, "reasoning_details"))
        if (item && reply->reasoning_details->len < MAX_REPLY_BYTES)
            g_string_append_printf(reply->reasoning_details, "%s,", json_dump(item));
    if (!has(delta, "refusal", ""))
        end_with(stream, CHAT_REJECTED, "The model refused the request.");
}

static void take_finish(ChatStream *stream, const char *reason)
{
    if (g_str_equal(reason, "length"))
        end_with(stream, CHAT_OUT_OF_TOKENS, "The reply reached the limit on tokens.");
    else if (g_str_equal(reason, "content_filter"))
        end_with(stream, CHAT_REJECTED, "The provider's moderation stopped the reply.");
    else if (g_str_equal(reason, "error") || g_str_equal(reason, "abort"))
        end_with(stream, CHAT_FALTERED, "The server failed in the middle of the reply.");
    else if (*reason)
        end_with(stream, CHAT_COMPLETE, NULL);
}

static void take_usage(ChatStream *stream, json_object *usage)
{
    gint64 prompt = count_of(json_get(usage, "prompt_tokens"));
    gint64 completion = count_of(json_get(usage, "completion_tokens"));

    if (prompt > 0 || completion > 0) {
        stream->reply->prompt_tokens = MAX(prompt, 0);
        stream->reply->completion_tokens = MAX(completion, 0);
        stream->has_usage = true;
    }
}

/*
 * An emoji may be escaped as a surrogate pair, and the pair split between two chunks. json-c would
 * replace each half, so a first half that ends a string is moved in front of its second half.
 */
static void rejoin_pairs(ChatStream *stream, GString *chunk)
{
    for (char *at = chunk->str; (at = strchr(at, '\\')) && strnlen(at, 7) > ESCAPE_BYTES;) {
        gssize place = at - chunk->str;
        int digit = g_ascii_strncasecmp(at, "\\ud", 3) ? 0 : g_ascii_xdigit_value(at[3]);

        if (digit >= 0x8 && digit < 0xc && at[ESCAPE_BYTES] == '"') {
            memcpy(stream->half_pair, at, ESCAPE_BYTES);
            g_string_erase(chunk, place, ESCAPE_BYTES);
        } else if (digit >= 0xc && *stream->half_pair) {
            at = g_string_insert_len(chunk, place, stream->half_pair, ESCAPE_BYTES)->str + place;
            *stream->half_pair = '\0';
        } else {
            at += 2;
        }
    }
}

/* Not json_parse(), which would refuse a chunk that ends inside a UTF-8 character. */
static json_object *parse_chunk(ChatStream *stream, const char *event, size_t length)
{
    g_autoptr(GString) chunk = g_string_new_len(event, (gssize)length);

    rejoin_pairs(stream, chunk);
    json_tokener_reset(stream->tokener);
    return json_tokener_parse_ex(stream->tokener, chunk->str, (int)chunk->len);
}

/*
 * Most chunks differ from the last only in their text, and parsing each took a fifth of a worker's
 * time. So a chunk that brought nothing but text is kept with that text cut out.
 */
static void keep_mould(ChatStream *stream, const char *event, json_object *delta)
{
    const char *text = text_of(json_get(delta, "content")), *place = strstr(event, CONTENT);

    g_string_truncate(stream->mould, 0);
    if (!*text || json_object_object_length(delta) != 1 || !place || strstr(place + 1, CONTENT))
        return;
    place += strlen(CONTENT);
    if (strcspn(place, "\"\\") == strlen(text) && place[strlen(text)] == '"' &&
        g_str_has_prefix(place, text)) {
        stream->mould_gap = place - event;
        g_string_append_len(stream->mould, event, place - event);
        g_string_append(stream->mould, place + strlen(text));
    }
}

/* Whether the event is the mould around a text that has no escapes. */
static bool fits_mould(const ChatStream *stream, const char *event, size_t length)
{
    const GString *mould = stream->mould;
    size_t gap = stream->mould_gap, width = length - mould->len;

    return mould->len && length >= mould->len && memcmp(event, mould->str, gap) == 0 &&
           strcspn(event + gap, "\"\\") == width &&
           memcmp(event + gap + width, mould->str + gap, mould->len - gap) == 0;
}

static void take_chunk(const char *event, size_t length, bool is_error, void *data)
{
    ChatStream *stream = data;

    if (stream->is_closed)
        return;
    if (g_str_has_prefix(event, "[DONE]")) {
        end_with(stream, CHAT_COMPLETE, NULL);
        return;
    }
    if (!is_error && fits_mould(stream, event, length)) {
        take_bytes(stream, event + stream->mould_gap, length - stream->mould->len);
        return;
    }

    g_autoptr(json_object) chunk = parse_chunk(stream, event, length);
    json_object *choice = json_at(json_get(chunk, "choices"), 0);

    /* A chunk that cannot be read may have held words: the rest would be another answer. */
    if (!is_error && *event == '{' && !chunk) {
        end_with(stream, CHAT_FALTERED, "The server sent a chunk that is not JSON.");
        stream->is_closed = true;
    }
    take_delta(stream, json_get(choice, "delta"));
    keep_mould(stream, event, json_get(choice, "delta"));
    if (stream->document)
        take_delta(stream, json_get(choice, "message"));
    take_finish(stream, text_of(json_get(choice, "finish_reason")));
    take_usage(stream, json_get(chunk, "usage"));
    stream->is_llama_cpp |= json_get(chunk, "timings") != NULL;
    if (is_error || json_get(chunk, "error") || has(chunk, "object", "error"))
        take_error(stream, event, length);
}

ChatStream *chat_stream_new(const struct chat_request *request)
{
    ChatStream *stream = g_new(ChatStream, 1);

    *stream = (ChatStream){request,
                           chat_reply_new(),
                           sse_reader_new(take_chunk, stream),
                           json_tokener_new(),
                           .mould = g_string_new(NULL),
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
    json_tokener_free(stream->tokener);
    g_string_free(stream->mould, true);
    g_string_free(stream->unsent, true);
    g_free(stream);
    return reply;
}
