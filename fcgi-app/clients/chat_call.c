#include "clients/chat_call.h"

static void clear_call(void *data)
{
    struct chat_call *call = data;

    g_string_free(call->id, true);
    g_string_free(call->name, true);
    g_string_free(call->arguments, true);
    g_free(call->extra_content);
}

ChatReply *chat_reply_new(void)
{
    ChatReply *reply = g_new(ChatReply, 1);

    *reply = (ChatReply){CHAT_FALTERED, .text = g_string_new(NULL),
                         .reasoning_content = g_string_new(NULL),
                         .reasoning_details = g_string_new(NULL),
                         .calls = g_array_new(false, false, sizeof(struct chat_call))};
    g_array_set_clear_func(reply->calls, clear_call);
    return reply;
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

json_object *chat_reply_echo(const ChatReply *reply, const struct chat_call *call)
{
    const GString *details = reply->reasoning_details;
    g_autoptr(json_object) message = json_object_new_object();
    g_autoptr(json_object) members = json_object_new_object();

    if (reply->reasoning_content->len)
        json_set_text(message, "reasoning_content", reply->reasoning_content->str);
    if (details->len) {
        g_autofree char *array = g_strdup_printf("[%.*s]", (int)details->len - 1, details->str);

        json_set(message, "reasoning_details", json_parse(array, -1, NULL));
    }
    if (call->extra_content)
        json_set(members, "extra_content", json_parse(call->extra_content, -1, NULL));
    if (!json_object_object_length(message) && !json_object_object_length(members))
        return NULL;

    bool has_id = call->id->len && g_utf8_validate(call->id->str, -1, NULL);
    json_object *echo = json_texts("id", has_id ? call->id->str : NULL, NULL);

    json_set(echo, "message", g_steal_pointer(&message));
    json_set(echo, "call", g_steal_pointer(&members));
    return echo;
}
