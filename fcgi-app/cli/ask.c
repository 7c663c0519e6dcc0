/* shopdesk ask: one real turn, from the terminal. */
#include <stdio.h>

#include "agent/conversation.h"
#include "base/secret.h"
#include "base/text.h"
#include "cli/command.h"
#include "tools/registry.h"

extern const struct command command_ask;

static void print_answer(json_object *done)
{
    if (json_get_bool(done, "handed_off"))
        fputs("A person has this conversation, and will see the message.\n", stderr);
    else
        puts(json_get_text(json_get(done, "message"), "content"));
}

/* The answer goes to stdout; with --trace, the steps go to stderr. */
static void print_event(const char *text, size_t length, void *trace)
{
    g_autoptr(json_object) event = json_parse(text, length, NULL);
    const char *type = json_get_text(event, "type");

    if (g_strcmp0(type, "done") == 0)
        print_answer(event);
    else if (!*(gboolean *)trace)
        return;
    else if (g_strcmp0(type, "thought") == 0)
        fprintf(stderr, "Thought: %s\n", json_get_text(event, "content"));
    else if (g_strcmp0(type, "tool_call") == 0)
        fprintf(stderr, "Action: %s %s\n", json_get_text(event, "name"),
                json_dump(json_get(event, "input")));
    else if (g_strcmp0(type, "tool_result") == 0)
        fprintf(stderr, "Observation: %s\n", json_get_text(event, "output"));
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autofree char *session_id = NULL, *model = NULL;
    gboolean trace = false;
    const GOptionEntry options[] = {
        {"session", 0, 0, G_OPTION_ARG_STRING, &session_id, "Go on with a conversation", "UUID"},
        {"model", 0, 0, G_OPTION_ARG_STRING, &model, "One of LLM_MODELS", "ID"},
        {"trace", 0, 0, G_OPTION_ARG_NONE, &trace, "Show each step on stderr", NULL},
        {0},
    };
    if (!command_options(&command_ask, options, &argc, &argv, error))
        return false;

    g_autofree char *message = g_strjoinv(" ", argv + 1);
    if (!g_utf8_validate(message, -1, NULL) || g_utf8_strlen(message, -1) > MAX_MESSAGE_CHARS)
        return fail(error, ERROR_INVALID, "The message must be UTF-8, of at most %d characters.",
                    MAX_MESSAGE_CHARS);
    if (text_is_blank(message))
        return command_misused(&command_ask, error);
    if (!session_id)
        session_id = secret_uuid();
    if (!g_uuid_string_is_valid(session_id))
        return fail(error, ERROR_INVALID, "--session must be a UUID.");

    g_autoptr(Db) db = db_new(settings->agent_database_url, "shopdesk-agent");
    g_autoptr(Services) services = services_new(settings, db, error);
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    return services &&
           conversation_answer(services, tools, &(struct chat){session_id, message, model},
                               &(struct listener){.emit = print_event, .data = &trace}, error);
}

const struct command command_ask = {
    .name = "ask",
    .arguments = "TEXT",
    .about = "Put a customer's message to the agent and print the answer",
    .run = run,
    .asks_models = true,
};
