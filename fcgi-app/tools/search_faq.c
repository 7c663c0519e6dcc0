/* Searches the FAQ. When nothing fits it shows no entry, lest a model answer from a wrong one. */
#include "agent/dialogue.h"
#include "agent/faq_library.h"
#include "agent/tool.h"
#include "base/text.h"
#include "search/words.h"

#define MOST_ENTRIES 3
/* A runner-up is worth a model's reading if it scores this share of the best. */
#define CLOSE_ENOUGH 0.6

static json_object *run(const struct tool_call *call, GError **error)
{
    if (!faq_library_refresh_for(call->turn, error))
        return NULL;

    json_object *found =
        faq_library_search(call->turn->services, tool_arg(call, "query"), MOST_ENTRIES);
    json_object *results = json_get(found, "results");
    double least = CLOSE_ENOUGH * json_get_double(json_at(results, 0), "score");
    size_t kept = 0;

    while (json_get_bool(found, "confident") && kept < json_length(results) &&
           json_get_double(json_at(results, kept), "score") >= least)
        kept++;
    if (kept < json_length(results))
        json_object_array_del_idx(results, kept, json_length(results) - kept);
    if (!json_get_bool(found, "confident"))
        dialogue_offer_ticket(call->turn, call->turn->message);
    return found;
}

static void describe(json_object *result, GString *out)
{
    if (!json_get_bool(result, "confident"))
        g_string_append(out, "Nothing in the FAQ fits this question.");
    JSON_FOREACH (entry, json_get(result, "results"))
        g_string_append_printf(out, "%sQ: %s\nA: %s", entry_index ? "\n\n" : "",
                               json_get_text(entry, "question"), json_get_text(entry, "answer"));
}

static bool is_asked_outright(const char *message, const char *question)
{
    g_auto(GStrv) said = words_split(message);
    g_auto(GStrv) asked = words_split(question);

    return g_strv_equal((const char *const *)said, (const char *const *)asked);
}

/* The entry's question heads its answer, lest a "Yes" be taken for the answer to another. */
static void answer(json_object *result, const Turn *turn, GString *out)
{
    json_object *best = json_at(json_get(result, "results"), 0);

    if (!best) {
        g_string_append(out, "I couldn't find an answer to that in our FAQ. Would you like me to "
                             "open a ticket, so that our team can answer you?");
        return;
    }
    if (!is_asked_outright(turn->message, json_get_text(best, "question"))) {
        g_string_append(out, "**");
        text_append_literal(out, json_get_text(best, "question"));
        g_string_append(out, "**\n\n");
    }
    g_string_append(out, json_get_text(best, "answer"));
}

static const struct tool_param params[] = {
    {.name = "query",
     .about = "The customer's question, in their words.",
     .required = true,
     .max_chars = 500},
    {0},
};

const struct tool tool_search_faq = {
    .name = "search_faq",
    .about = "Search the shop's FAQ: returns, refunds, shipping, payment, warranty terms, "
             "accounts and other policies.",
    .agents = AGENT_SUPPORT,
    .traits = TOOL_LOOKS_UP,
    .params = params,
    .run = run,
    .describe = describe,
    .answer = answer,
};
