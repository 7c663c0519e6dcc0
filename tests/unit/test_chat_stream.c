/* Event streams and completion chunks read the same however the network cuts them. */
#include <string.h>

#include "clients/chat_error.h"
#include "clients/chat_stream.h"
#include "clients/sse.h"

#define DELTA(fields) "data: {\"choices\":[{\"delta\":{" fields "}}]}\n\n"
#define TEXT(text) DELTA("\"content\":\"" text "\"")
#define FRAGMENT(head, function) DELTA("\"tool_calls\":[{" head "\"function\":{" function "}}]")
#define NAME(name) "\"name\":\"" name "\""
#define ARGUMENTS(text) "\"arguments\":\"" text "\""
#define DONE "data: [DONE]\n\n"

static const struct chat_server server = {.api_key = "sk-secret"};
static const struct chat_request request = {&server, "[]", "[]", .stop = "x", .max_tokens = 16};

static void collect(const char *event, size_t length, bool is_error, void *seen)
{
    g_string_append_printf(seen, "<%s%.*s>", is_error ? "!" : "", (int)length, event);
}

static void test_any_split_gives_the_same_events(void)
{
    const char *stream = "\xef\xbb\xbf"
                         "data: café\r\n\r\n: ping\n\nid: 1\ndata:a\rdata:  b\r\rData: no\n\n"
                         "error: old\n\nevent: error\ndata: new\n\ndata\n\ndata: unfinished\n";
    size_t length = strlen(stream);

    for (size_t cut = 0; cut <= length; cut++) {
        g_autoptr(GString) seen = g_string_new(NULL);
        g_autoptr(SseReader) reader = sse_reader_new(collect, seen);

        sse_reader_feed(reader, stream, cut);
        sse_reader_feed(reader, stream + cut, length - cut);
        g_assert_cmpstr(seen->str, ==, "<café><a\n b><!old><!new><>");
    }
}

static void test_an_endless_line_is_refused(void)
{
    g_autoptr(SseReader) reader = sse_reader_new(collect, NULL);
    g_autofree char *line = g_strnfill(600000, 'a');

    g_assert_true(sse_reader_feed(reader, line, strlen(line)));
    g_assert_false(sse_reader_feed(reader, line, strlen(line)));
}

static const struct {
    const char *body;
    enum chat_outcome outcome;
    const char *content; /* the text, then each call as <name arguments> */
} streams[] = {
    {TEXT("a\\n\\\"") TEXT("\\u00e9\\\\") DONE, CHAT_COMPLETE, "a\n\"é\\"},
    {TEXT("\\ud83c") TEXT("\\udfa7\\ud83d\\ude00") DONE, CHAT_COMPLETE, "🎧😀"},
    {TEXT("\\\\ud83c") TEXT("!") DONE, CHAT_COMPLETE, "\\ud83c!"},
    {TEXT("\xe2\x82") TEXT("\xac") DONE, CHAT_COMPLETE, "€"},
    {TEXT("a\\u0000b\xff!") DONE, CHAT_COMPLETE, "a\ufffdb\ufffd!"},
    {DELTA("\"reasoning\":\"\\\"content\\\":\\\"x\",\"content\":null") DONE, CHAT_COMPLETE, ""},
    {"data: { \"error\" : null, \"choices\" : [ { \"finish_reason\" : \"length\", \"logprobs\" : "
     "{\"content\": [{}]}, \"delta\" : { \"content\" : \"a\" } } ] }\n\n" DONE,
     CHAT_OUT_OF_TOKENS, "a"},
    {" {\"choices\":[{\"message\":{\"content\":[{\"type\":\"thinking\",\"text\":\"x\"},"
     "{\"type\":\"text\",\"text\":\"a\"}]}}]}",
     CHAT_COMPLETE, "a"},
    {TEXT("a") TEXT("b c") TEXT("") TEXT("\\n") TEXT("d\\\"") TEXT("e") DONE, CHAT_COMPLETE,
     "ab c\nd\"e"},
    {TEXT("a") DELTA("\"content\":\"b\",\"refusal\":\"no\"") DONE, CHAT_REJECTED, "ab"},
    {TEXT("a") DELTA(""), CHAT_FALTERED, "a"},
    {TEXT("a") "data: {\"choices\":[{\"del\n\n" TEXT("b") DONE, CHAT_FALTERED, "a"},
    {TEXT("a") "error: {\"code\":500}\n\n" DONE, CHAT_FALTERED, "a"},
    {"<html>Sign in</html>\n\n", CHAT_FALTERED, ""},
    {FRAGMENT("\"index\":1,\"id\":\"a\",", NAME("f")) FRAGMENT("\"id\":\"\",", ARGUMENTS("{1"))
         FRAGMENT("\"index\":0,", ARGUMENTS("}")) DONE,
     CHAT_COMPLETE, "<f {1}>"},
    {FRAGMENT("\"index\":0,", NAME("f") "," ARGUMENTS("{1}"))
         FRAGMENT("\"index\":0,", NAME("g") "," ARGUMENTS("{2}")) DONE,
     CHAT_COMPLETE, "<f {1}><g {2}>"},
    {FRAGMENT("\"index\":0,", NAME("f")) FRAGMENT("\"index\":1,", NAME("g"))
         FRAGMENT("\"index\":0,", ARGUMENTS("{1}")) FRAGMENT("\"index\":1,", ARGUMENTS("{2}")) DONE,
     CHAT_COMPLETE, "<f {1}><g {2}>"},
    {FRAGMENT("", NAME("f") "," ARGUMENTS("{1")) FRAGMENT("", NAME("f") "," ARGUMENTS("}")) DONE,
     CHAT_COMPLETE, "<f {1}>"},
    {FRAGMENT("\"index\":0,\"id\":\"a\",", NAME("f"))
         FRAGMENT("\"index\":1,\"id\":\"a\",", ARGUMENTS("{1}")) DONE,
     CHAT_COMPLETE, "<f {1}>"},
    {FRAGMENT("", NAME("f") "," ARGUMENTS("{}")) FRAGMENT("", "\"arguments\":{\"a\":1}") DONE,
     CHAT_COMPLETE, "<f {\"a\":1}>"},
};

static void test_any_split_gives_the_same_reply(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        const char *body = streams[i].body;
        for (size_t cut = 0; cut <= strlen(body); cut++) {
            ChatStream *stream = chat_stream_new(&request);
            chat_stream_feed(stream, body, cut);
            chat_stream_feed(stream, body + cut, strlen(body + cut));
            g_autoptr(ChatReply) reply = chat_stream_finish(stream);

            for (guint n = 0; n < reply->calls->len; n++) {
                const struct chat_call *call = &g_array_index(reply->calls, struct chat_call, n);
                g_string_append_printf(reply->text, "<%s %s>", call->name->str,
                                       call->arguments->str);
            }
            g_assert_cmpstr(reply->text->str, ==, streams[i].content);
            g_assert_cmpint(reply->outcome, ==, streams[i].outcome);
        }
    }
}

static void test_a_server_that_ignores_max_tokens_is_stopped(void)
{
    ChatStream *stream = chat_stream_new(&request);

    for (int i = 0; i < 1000 && chat_stream_feed(stream, TEXT("word "), strlen(TEXT("word ")));
         i++) {
    }
    g_autoptr(ChatReply) reply = chat_stream_finish(stream);
    g_assert_cmpint(reply->outcome, ==, CHAT_OUT_OF_TOKENS);
}

static void test_errors_are_judged_by_their_own_words(void)
{
    static const struct {
        int status;
        const char *body;
        enum chat_outcome outcome;
        enum chat_quirk quirk;
    } errors[] = {
        {401, "{\"error\":{\"message\":\"Bad key sk-secret\"}}", CHAT_DOWN},
        {429, "{\"error\":{\"code\":\"insufficient_quota\"}}", CHAT_DOWN},
        {429, "{\"error\":\"Too many tokens a minute\"}", CHAT_FALTERED},
        {500, "{\"error\":\"context deadline exceeded\"}", CHAT_FALTERED},
        {500, "{\"error\":\"A system error. Please contact support.\"}", CHAT_FALTERED},
        {500, "{\"error\":\"Context size has been exceeded.\"}", CHAT_OVERFLOW},
        {400, "{\"message\":\"'max_tokens' is too large for the maximum context length\"}",
         CHAT_OVERFLOW},
        {400, "{\"error\":{\"message\":\"Bad\",\"input\":{\"tools\":[]}}}", CHAT_REJECTED},
        {400, "\xff", CHAT_REJECTED},
        {422, "{\"detail\":[{\"loc\":[\"body\",\"stream_options\"],\"msg\":\"Extra inputs\"}]}",
         CHAT_QUIRK, QUIRK_NO_STREAM_OPTIONS},
        {0, "{\"error\":{\"code\":400,\"metadata\":{\"raw\":\"stop is refused\"}}}", CHAT_QUIRK,
         QUIRK_NO_STOP},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        ChatReply reply = {0};
        chat_error_read(&reply, &request, errors[i].status, errors[i].body, strlen(errors[i].body));
        g_test_message("%s", reply.cause);
        g_assert_cmpint(reply.outcome, ==, errors[i].outcome);
        g_assert_cmpint(reply.quirk, ==, errors[i].quirk);
        g_assert_null(strstr(reply.cause, server.api_key));
        g_free(reply.cause);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sse/any-split", test_any_split_gives_the_same_events);
    g_test_add_func("/sse/endless-line", test_an_endless_line_is_refused);
    g_test_add_func("/chat/any-split", test_any_split_gives_the_same_reply);
    g_test_add_func("/chat/endless-reply", test_a_server_that_ignores_max_tokens_is_stopped);
    g_test_add_func("/chat/errors", test_errors_are_judged_by_their_own_words);
    return g_test_run();
}
