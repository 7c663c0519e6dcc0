/* Whatever a model server sends, only valid UTF-8 comes out. */
#include <stdint.h>

#include "clients/chat_stream.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct chat_request request = {&(struct chat_server){0}, "[]", "[]", .max_tokens = 64};
    ChatStream *stream = chat_stream_new(&request);
    const char *body = (const char *)bytes;

    if (chat_stream_feed(stream, body, size / 2))
        chat_stream_feed(stream, body + size / 2, size - size / 2);

    g_autoptr(ChatReply) reply = chat_stream_finish(stream);
    g_assert_true(g_utf8_validate(reply->text->str, reply->text->len, NULL));
    g_assert_true(!reply->cause || g_utf8_validate(reply->cause, -1, NULL));
    return 0;
}
