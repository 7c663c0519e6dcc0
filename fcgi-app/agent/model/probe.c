/* A probe is a whole turn, except that no tool runs: any call gets the same made-up result. */
#include "agent/model/probe.h"

#include "agent/model/ask.h"
#include "agent/model/health.h"
#include "base/log.h"

#define QUESTION "What is your return policy?"
#define RESULT "Unused items can be returned within 30 days of delivery."
#define GREETING_US (3 * G_USEC_PER_SEC)
#define GREETING_TOKENS 16

struct probe {
    Turn *turn;
    struct question question;
    unsigned chosen; /* the quirks that LLM_TOOL_MODE sets, which are not to be stored */
    bool has_called;
};

static bool can_adapt(const Settings *settings, const ChatReply *chat)
{
    return chat->outcome == CHAT_QUIRK &&
           (chat->quirk != QUIRK_NO_TOOLS || !g_str_equal(settings->llm_tool_mode, "native"));
}

static void add_result(Turn *turn, const char *tool, json_object *input)
{
    Step *step = g_new(Step, 1);

    *step = (Step){g_strdup(tool), NULL, input, json_object_new_object(), g_strdup(RESULT)};
    g_ptr_array_add(turn->steps, step);
}

/* Takes in a reply. Returns whether the turn needs another. */
static bool go_on(struct probe *probe, Verdict *verdict)
{
    Turn *turn = probe->turn;
    const struct tool *tool = verdict->decision.tool;

    if (can_adapt(turn->services->settings, verdict->chat)) {
        probe->question.quirks |= verdict->chat->quirk;
        return true;
    }
    if (verdict->began_in_reasoning && !(probe->question.quirks & QUIRK_NO_TOOLS))
        probe->question.quirks |= QUIRK_STARTS_IN_REASONING;
    if (verdict->called_in_content)
        probe->question.quirks |= QUIRK_CALLS_IN_CONTENT;
    if (!tool)
        return false;
    probe->has_called = true;
    json_object_array_put_idx(probe->question.echoes, turn->steps->len,
                              g_steal_pointer(&verdict->echo));
    add_result(turn, tool->name, json_object_get(verdict->decision.input));
    return true;
}

static const char *warning_for(const struct probe *probe, const Verdict *verdict)
{
    if (probe->has_called)
        return verdict->kind == VERDICT_DECIDED
                   ? NULL
                   : "The model called a tool, but gave no usable answer from its result.";
    return probe->question.quirks & QUIRK_NO_TOOLS
               ? "The model replied without looking the answer up. It may be too small."
               : "The model replied without looking the answer up. If the server ignores "
                 "tools, set LLM_TOOL_MODE=text.";
}

static json_object *report_on(const struct probe *probe, const Verdict *verdict)
{
    Db *db = probe->turn->services->db;
    const char *model = probe->question.model;
    unsigned learnt = probe->question.quirks & ~probe->chosen;
    json_object *report = json_texts("id", model, NULL);

    json_set_bool(report, "ok", verdict->kind != VERDICT_FAILED);
    if (verdict->kind == VERDICT_FAILED) {
        health_note_check(db, model, verdict->chat->cause);
        json_set_text(report, "error", verdict->chat->cause);
        return report;
    }
    health_note_answer(db, model, learnt);
    json_set_text(report, "mode", probe->question.quirks & QUIRK_NO_TOOLS ? "text" : "native");
    json_set(report, "quirks", health_quirk_names(learnt));
    json_set_text(report, "warning", warning_for(probe, verdict));
    return report;
}

static json_object *try_model(Turn *turn, const Prompt *prompt, const char *model)
{
    const Settings *settings = turn->services->settings;
    unsigned chosen = g_str_equal(settings->llm_tool_mode, "text") ? QUIRK_NO_TOOLS : 0;
    g_autoptr(json_object) echoes = json_object_new_array();
    struct probe probe = {turn, {prompt, model, chosen, .echoes = echoes}, chosen};
    gint64 asked_at = g_get_monotonic_time();

    /* This ends: no quirk is asked for twice, and model_ask() allows MAX_TOOL_CALLS. */
    for (;;) {
        g_auto(Verdict) verdict = model_ask(turn, &probe.question);

        if (!go_on(&probe, &verdict)) {
            json_object *report = report_on(&probe, &verdict);

            json_set_int(report, "latency_ms", (g_get_monotonic_time() - asked_at) / 1000);
            return report;
        }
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

static bool is_before(void *deadline)
{
    return g_get_monotonic_time() < *(gint64 *)deadline;
}

void model_greet(const Settings *settings, Db *db)
{
    db_run(db, "select agent.forget_model_failures()", DB_NO_ARGS, NULL);
    if (!settings->llm_base_url)
        return;

    g_autoptr(Http) http = http_new();
    struct chat_server server = model_server(settings, settings->llm_models[0]);
    gint64 deadline = g_get_monotonic_time() + GREETING_US;
    struct chat_request request = {&server, "[{\"role\":\"user\",\"content\":\"Say OK.\"}]",
                                   .max_tokens = GREETING_TOKENS, .on_wait = is_before,
                                   .data = &deadline};
    g_autoptr(ChatReply) reply = chat_send(http, &request);
    /* A slow model is not a broken one, and a turn works round a quirk. */
    bool has_failed = reply->outcome == CHAT_DOWN || reply->outcome == CHAT_FALTERED ||
                      reply->outcome == CHAT_REJECTED;

    if (has_failed)
        log_error("The model %s cannot answer. %s Check LLM_BASE_URL, LLM_API_KEY and LLM_MODELS.",
                  server.model, reply->cause);
    health_note_check(db, server.model, has_failed ? reply->cause : NULL);
}
