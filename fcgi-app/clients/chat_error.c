/* No two servers agree on the shape or the status of an error, so this goes by its words too. */
#include "clients/chat_error.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

#define MAX_CAUSE_CHARS 300

#define OVERFLOW_WORDS                                                                             \
    "context[ _](size|length|window)|exceeds? .*context|maximum (model|sequence) length|"          \
    "(prompt|input) is too long|too many (input )?tokens|`inputs` tokens|reduce the length"
#define MODERATION_WORDS "moderat|flagged|content[ _](filter|policy|management)|safety"
#define UNKNOWN_MODEL_WORDS                                                                        \
    "model_not_(supported|found)|(invalid|unknown|not a valid) model|"                             \
    "model .*(not found|does not exist|not supported by any)"
#define KEY_WORDS "\\b(key|token)\\b|permission|authenticat|authoriz"
#define UNPAID_WORDS "insufficient_quota"
#define REFUSAL_WORDS                                                                              \
    "(un|not )support|that support|requires|not allowed|not enabled|must alternate"

/* The more particular words come first. */
static const struct {
    enum chat_quirk quirk;
    const char *words;
} refusals[] = {
    {QUIRK_NO_FOREIGN_CALLS, "thought_?signature|reasoning_content|reasoning.details"},
    {QUIRK_NO_REASONING, "reasoning_effort"},
    {QUIRK_NO_STREAM_OPTIONS, "stream_options|include_usage"},
    {QUIRK_NO_MAX_TOKENS, "\\bmax_tokens\\b"},
    {QUIRK_NO_TEMPERATURE, "\\btemperature\\b"},
    {QUIRK_NO_STOP, "\\bstop(\\b|_?sequences)"},
    {QUIRK_NO_TOOL_CHOICE, "\\btool_choice\\b"},
    {QUIRK_NO_SYSTEM_ROLE, "\\bsystem\\b(?! error| is)|developer instruction|roles must alternate"},
    {QUIRK_NO_TOOLS, "\\btool|function.call|--jinja"},
};

static void append_members(GString *words, json_object *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_get(object, *keys))
            g_string_append_printf(words, "%s ", json_get_text(object, *keys));
}

/* Only what describes the error: some servers quote the whole request beside it. */
static char *error_words(json_object *error)
{
    static const char *const keys[] = {"message", "msg", "loc", "param", "code", "type", NULL};
    static const char *const upstream_keys[] = {"raw", NULL};

    if (json_object_is_type(error, json_type_string))
        return g_strdup(json_object_get_string(error));

    GString *words = g_string_new(NULL);
    append_members(words, error, keys);
    append_members(words, json_get(error, "metadata"), upstream_keys);
    return g_strchomp(g_string_free(words, false));
}

static int status_within(json_object *error)
{
    gint64 code = json_get_int(error, "code") ?: json_get_int(error, "http_status_code");

    if (code >= 400 && code <= 599)
        return code;
    return g_strcmp0(json_get_text(error, "type"), "invalid_request_error") == 0 ? 400 : 500;
}

/* The quirks that would change this request. */
static unsigned untried_quirks(const struct chat_request *request)
{
    unsigned idle = request->quirks;

    if (!request->tools)
        idle |= QUIRK_NO_TOOLS | QUIRK_NO_REASONING | QUIRK_NO_FOREIGN_CALLS;
    if (!request->tools || !request->forbids_calls)
        idle |= QUIRK_NO_TOOL_CHOICE;
    if (!request->stop)
        idle |= QUIRK_NO_STOP;
    return ~idle;
}

static enum chat_quirk find_quirk(const struct chat_request *request, int status, const char *words)
{
    /* llama.cpp refuses with a 500, and OpenRouter with a 404. */
    if (status != 400 && status != 422 && !text_matches(words, REFUSAL_WORDS))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        if (refusals[i].quirk & untried_quirks(request) && text_matches(words, refusals[i].words))
            return refusals[i].quirk;
    return 0;
}

static const char *judge(ChatReply *reply, const struct chat_request *request, int status,
                         const char *words)
{
    reply->outcome = CHAT_DOWN;
    if (status == 402 || (status == 429 && text_matches(words, UNPAID_WORDS)))
        return "The account has no credit left";
    /* Any other 403 may be moderation's or a firewall's answer to one customer's words. */
    if (status == 401 || (status == 403 && text_matches(words, KEY_WORDS)))
        return "The server does not accept the API key";

    reply->outcome = CHAT_FALTERED;
    if (status == 429)
        return "The server is limiting requests";

    reply->outcome = CHAT_OVERFLOW;
    if (status == 413 || text_matches(words, OVERFLOW_WORDS))
        return "The conversation does not fit the model's context";

    reply->outcome = CHAT_REJECTED;
    if (text_matches(words, MODERATION_WORDS))
        return "The provider's moderation refused the request";

    reply->outcome = CHAT_QUIRK;
    if ((reply->quirk = find_quirk(request, status, words)))
        return "The server refuses a part of the request";

    reply->outcome = CHAT_FALTERED;
    if (status >= 500 || status == 408 || status == 409)
        return "The server is failing or overloaded";

    reply->outcome = CHAT_DOWN;
    if (text_matches(words, UNKNOWN_MODEL_WORDS))
        return "The server does not offer this model";
    if (status < 400 || status == 404 || status == 405 || status == 410)
        return "There is no such model or chat service at this address";

    reply->outcome = CHAT_REJECTED;
    return "The server refused the request";
}

void chat_error_read(ChatReply *reply, const struct chat_request *request, int status,
                     const char *body, size_t length)
{
    g_autoptr(json_object) json = json_parse(body, length, NULL);
    json_object *top = json_at(json, 0) ?: json;
    json_object *error = json_get(top, "error") ?: json_get(top, "detail") ?: top;
    error = json_at(error, 0) ?: error;

    /* A proxy's HTML page says nothing that its status does not. */
    g_autofree char *all = error          ? error_words(error)
                           : *body == '<' ? g_strdup("")
                                          : g_utf8_make_valid(body, length);
    g_autoptr(GString) words = g_string_new(g_strdelimit(all, "\r\n\t", ' '));
    if (request->server->api_key)
        g_string_replace(words, request->server->api_key, "[key]", 0);
    status = status ?: status_within(error);

    g_autofree char *judged = text_shorten(all, 4 * MAX_CAUSE_CHARS);
    g_autofree char *quoted = text_shorten(words->str, MAX_CAUSE_CHARS);
    reply->cause = g_strdup_printf("%s (%d%s%s).", judge(reply, request, status, judged), status,
                                   *quoted ? ": " : "", quoted);
}
