/* A probe is the first request of a real turn, except that no tool runs. */
#include "agent/model/probe.h"

#include "agent/model/ask.h"
#include "agent/model/health.h"

#define QUESTION "What is your return policy?"

static bool can_adapt(const Settings *settings, const ChatReply *chat)
{
    return chat->outcome == CHAT_QUIRK &&
           (chat->quirk != QUIRK_NO_TOOLS || !g_str_equal(settings->llm_tool_mode, "native"));
}

static const char *warning_for(const Verdict *verdict, bool is_text)
{
    if (verdict->decision.tool)
        return NULL;
    return is_text ? "The model replied without looking the answer up. It may be too small."
                   : "The model replied without looking the answer up. If the server ignores "
                     "tools, set LLM_TOOL_MODE=text.";
}

static void report_reply(json_object *report, const Turn *turn, const struct question *question,
                         const Verdict *verdict, unsigned learnt)
{
    bool is_text = question->quirks & QUIRK_NO_TOOLS;

    if (verdict->began_in_reasoning && !is_text)
        learnt |= QUIRK_STARTS_IN_REASONING;
    health_note_answer(turn->services->db, question->model, learnt);
    json_set_text(report, "mode", is_text ? "text" : "native");
    json_set(report, "quirks", health_quirk_names(learnt));
    json_set_text(report, "warning", warning_for(verdict, is_text));
}

static json_object *try_model(Turn *turn, const Prompt *prompt, const char *model)
{
    const Settings *settings = turn->services->settings;
    unsigned chosen = g_str_equal(settings->llm_tool_mode, "text") ? QUIRK_NO_TOOLS : 0;

    for (struct question question = {prompt, model, chosen};;) {
        gint64 asked_at = g_get_monotonic_time();
        g_auto(Verdict) verdict = model_ask(turn, &question);

        if (can_adapt(settings, verdict.chat)) {
            question.quirks |= verdict.chat->quirk;
            continue;
        }

        json_object *report = json_texts("id", model, NULL);
        json_set_bool(report, "ok", verdict.kind != VERDICT_FAILED);
        json_set_int(report, "latency_ms", (g_get_monotonic_time() - asked_at) / 1000);
        if (verdict.kind == VERDICT_FAILED)
            json_set_text(report, "error", verdict.chat->cause);
        else
            report_reply(report, turn, &question, &verdict, question.quirks & ~chosen);
        return report;
    }
}

json_object *model_probe(const Settings *settings, Db *db, const struct tool *const *tools,
                         int seconds)
{
    g_autoptr(Http) http = http_new();
    g_autoptr(Prompt) prompt = prompt_new(tools);
    Services services = {.settings = settings, .db = db, .http = http};
    gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
    guint count = settings->llm_base_url ? g_strv_length(settings->llm_models) : 0;
    json_object *result = json_object_new_object(), *reports = json_object_new_array();
    bool are_all_well = count > 0;

    for (guint i = 0; i < count; i++) {
        g_autoptr(Turn) turn = turn_new(&services, tools, QUESTION, NULL);
        gint64 now = g_get_monotonic_time();

        turn->deadline = now + (deadline - now) / (count - i);
        json_object_array_add(reports, try_model(turn, prompt, settings->llm_models[i]));
        are_all_well &= json_get_bool(json_at(reports, i), "ok");
    }
    json_set_bool(result, "ok", are_all_well);
    json_set(result, "models", reports);
    return result;
}
