/* Reads a typed or spoken stock command into rows, or into a question. */
#include "clients/chat.h"
#include "intake/stock/command.h"
#include "intake/stock/gloss.h"
#include "tools/stock/agent.h"

#define MAX_TOKENS 1000
#define PATIENCE_US ((gint64)20 * G_USEC_PER_SEC)

static json_object *ask_model(const Turn *turn, const char *text, json_object *shop, GError **error)
{
    const Settings *settings = turn->services->settings;
    const struct chat_server server = {settings->llm_base_url, settings->llm_api_key,
                                       settings->llm_models[0], settings->llm_timeout_s * 1000};
    g_autofree char *answer =
        chat_complete(turn->services->http, &server,
                      &(struct chat_question){gloss_instructions, text, MAX_TOKENS},
                      MIN(turn->deadline, g_get_monotonic_time() + PATIENCE_US), error);
    json_object *rows = answer ? gloss_parse(answer, text, shop, error) : NULL;

    if (!rows)
        return NULL;

    json_object *result = json_texts("account", "Read by the language model.", NULL);

    json_set(result, "rows", rows);
    json_set(result, "warnings", json_object_new_array());
    json_object_array_add(
        json_get(result, "warnings"),
        json_object_new_string(
            "A language model read this command. Check that the goods went the way it says."));
    return result;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    const char *text = stock_turn_text(call->turn);
    g_autoptr(json_object) terms = command_search_terms(text);
    g_autoptr(json_object) shop = stock_shortlist(call, terms, error);
    g_autoptr(json_object) result = shop ? command_parse(text, shop, tool_arg(call, "op")) : NULL;
    g_autoptr(GError) failure = NULL;

    if (!json_get_bool(result, "is_beyond_parser") || !call->turn->services->settings->llm_base_url)
        return g_steal_pointer(&result);

    json_object *glossed = ask_model(call->turn, text, shop, &failure);

    if (glossed)
        return glossed;

    g_autofree char *account =
        g_strdup_printf("The language model could not read it either (%s).", failure->message);

    json_set_text(result, "account", account);
    return g_steal_pointer(&result);
}

static void describe(json_object *result, GString *out)
{
    if (json_get(result, "account"))
        g_string_append_printf(out, "%s ", json_get_text(result, "account"));
    g_string_append(out, json_get_text(result, "question") ?: "Understood: ");
    JSON_FOREACH (row, json_get(result, "rows"))
        g_string_append_printf(out, "%s%s %s × %s", row_index ? "; " : "", json_get_text(row, "op"),
                               json_get_text(row, "quantity"), json_get_text(row, "product"));
}

static const char *const ops[] = {"add", "remove", "set", NULL};

static const struct tool_param params[] = {
    {.name = "text", .about = "The command.", .max_chars = MAX_COMMAND_CHARS},
    {.name = "op", .about = "The direction, if the words leave it open.", .one_of = ops},
    {0},
};

const struct tool tool_parse_stock_command = {
    .name = "parse_stock_command",
    .about = "Find the products, actions and quantities in a stock command.",
    .agents = AGENT_STOCK,
    .params = params,
    .run = run,
    .describe = describe,
};
