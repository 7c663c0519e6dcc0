#include "agent/conversation.h"

#include <string.h>

#include "agent/dialogue.h"
#include "agent/events.h"
#include "agent/follow_up.h"
#include "agent/loop.h"
#include "agent/progress.h"
#include "base/cards.h"
#include "base/text.h"

/* Longer than a lease, so that a retry outlasts the worker that died holding it. */
#define QUEUE_PATIENCE_US (30 * G_USEC_PER_SEC)
/* Long enough for a restart of PostgreSQL, which then costs no answer. */
#define STORE_PATIENCE_US (5 * G_USEC_PER_SEC)
#define RETRY_US (150 * 1000)

const char *conversation_default_model(const Settings *settings)
{
    return settings->llm_base_url ? settings->llm_models[0] : BUILTIN_MODEL;
}

static json_object *model_entry(const char *id, const char *name, const char *badge, int priority)
{
    json_object *entry = json_texts("id", id, "name", name, "badge", badge, NULL);

    json_set_int(entry, "priority", priority);
    return entry;
}

json_object *conversation_models(const Settings *settings)
{
    json_object *models = json_object_new_array();

    if (!settings->llm_base_url)
        json_object_array_add(models,
                              model_entry(BUILTIN_MODEL, "Built-in planner", "No model", 1));
    for (int i = 0; settings->llm_base_url && settings->llm_models[i]; i++) {
        const char *id = settings->llm_models[i], *slash = strrchr(id, '/');
        json_object_array_add(
            models, model_entry(id, slash ? slash + 1 : id, i ? "Fallback" : "Default", i + 1));
    }
    return models;
}

static bool is_offered(const Settings *settings, const char *model)
{
    if (!model || !settings->llm_base_url)
        return g_strcmp0(model, BUILTIN_MODEL) == 0;
    return g_strv_contains((const char *const *)settings->llm_models, model);
}

bool conversation_check_model(const Settings *settings, const char *model, GError **error)
{
    return !model || is_offered(settings, model) ||
           fail(error, ERROR_INVALID, "That model is not on offer. See /api/models.");
}

/* Waits its turn behind another in the same conversation. */
static json_object *begin(Services *services, const struct chat *chat, GError **error)
{
    g_autofree char *message = cards_mask(chat->message);
    int limit = chat->client ? services->settings->rate_limit_per_minute : 0;

    for (gint64 end = g_get_monotonic_time() + QUEUE_PATIENCE_US; g_get_monotonic_time() < end;) {
        g_autoptr(json_object) context =
            db_call(services->db, "select agent.begin_turn($1, $2, $3, $4, $5, $6, $7)",
                    DB_ARGS(chat->session_id, message, chat->request_id, chat->model, chat->client,
                            DB_INT(limit), DB_FLAG(services->settings->llm_daily_tokens)),
                    error);
        if (!json_get_bool(context, "busy"))
            return g_steal_pointer(&context);
        limit = 0; /* It has been counted. */
        g_usleep(RETRY_US);
    }
    return fail(error, ERROR_CONFLICT, "The previous message is still being answered.");
}

static Step *step_from_json(json_object *stored)
{
    Step *step = g_new(Step, 1);

    *step = (Step){
        .tool = g_strdup(json_get_text(stored, "tool")),
        .thought = g_strdup(json_get_text(stored, "thought")),
        .input = json_object_get(json_get(stored, "input")),
        .result = json_object_get(json_get(stored, "result")),
        .output = g_strdup(json_get_text(stored, "output")),
    };
    return step;
}

static json_object *step_to_json(const Step *step)
{
    char started_at[TIMESTAMP_SIZE];
    json_object *stored =
        json_texts("tool", step->tool, "thought", step->thought, "output", step->output,
                   "started_at", text_timestamp(step->started_at, started_at), NULL);

    json_set(stored, "input", json_object_get(step->input));
    json_set(stored, "result", json_object_get(step->result));
    json_set_double(stored, "latency_ms", step->latency_ms);
    return stored;
}

/* A conversation may remember a model that the operator has since withdrawn. */
static const char *asked_model(const Turn *turn)
{
    const Settings *settings = turn->services->settings;
    const char *model = json_get_text(turn->context, "model");

    return is_offered(settings, model) ? model : conversation_default_model(settings);
}

static void recall(Turn *turn, json_object *context)
{
    turn->context = context;
    turn->id = json_get_text(context, "turn_id");
    turn->shows_thoughts = json_get_bool(json_get(context, "shop"), "shows_traces");
    g_free(turn->model);
    turn->model = g_strdup(asked_model(turn));
    dialogue_resume(turn, json_get(context, "state"));

    JSON_FOREACH (stored, json_get(context, "history")) {
        Message *message = g_new(Message, 1);
        message->role = g_strdup(json_get_text(stored, "role"));
        message->content = g_strdup(json_get_text(stored, "content"));
        message->steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
        JSON_FOREACH (step, json_get(stored, "steps"))
            g_ptr_array_add(message->steps, step_from_json(step));
        g_ptr_array_add(turn->history, message);
    }
}

static GBytes *store(Turn *turn, gint64 started, GError **error)
{
    g_autofree char *trace = g_strconcat("[", turn->trace->str, "]", NULL);
    g_autoptr(json_object) steps = json_object_new_array();
    for (size_t i = 0; i < turn->steps->len; i++)
        json_object_array_add(steps, step_to_json(turn->steps->pdata[i]));

    gint64 now = g_get_monotonic_time();
    char latency_ms[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(latency_ms, sizeof latency_ms, "%.1f", (now - started) / 1000.0);

    const struct db_args args =
        DB_ARGS(turn->id, json_get_text(turn->context, "attempt"), turn->answer->str, turn->model,
                latency_ms, DB_INT(turn->prompt_tokens), DB_INT(turn->completion_tokens),
                json_dump(steps), trace, asked_model(turn), json_dump(turn->state));

    for (;; g_usleep(RETRY_US)) {
        g_autoptr(GError) failure = NULL;
        GBytes *outcome =
            db_bytes(turn->services->db,
                     "select agent.finish_turn($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)", args,
                     &failure);
        if (outcome)
            return outcome;
        if (failure->code != ERROR_UNAVAILABLE ||
            g_get_monotonic_time() > now + STORE_PATIENCE_US) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        turn_pulse(turn);
    }
}

bool conversation_answer(Services *services, const struct tool *const *tools,
                         const struct chat *chat, const struct listener *listener, GError **error)
{
    gint64 started = g_get_monotonic_time();
    if (!conversation_check_model(services->settings, chat->model, error))
        return false;

    g_autoptr(json_object) context = begin(services, chat, error);
    if (!context)
        return false;

    follow_up_settle(services, context);

    g_autoptr(Turn) turn = turn_new(services, tools, json_get_text(context, "message"), listener);
    json_object *earlier = json_get(context, "done");
    if (earlier) {
        const char *event = json_dump(earlier);

        turn_say(turn, json_get_text(json_get(earlier, "message"), "content"), -1);
        event_done(turn, chat->session_id, event, strlen(event));
        return true;
    }

    recall(turn, context);
    turn->is_crowded = chat->is_crowded;
    g_autoptr(GBytes) outcome =
        loop_run(turn, services->planner, error) ? store(turn, started, error) : NULL;
    if (outcome)
        event_done(turn, chat->session_id, g_bytes_get_data(outcome, NULL),
                   g_bytes_get_size(outcome));
    else
        db_run(services->db, "select agent.release_lease($1, $2)",
               DB_ARGS(turn->id, json_get_text(context, "attempt")), NULL);
    return outcome != NULL;
}

bool conversation_rehearse(Turn *turn, const char *session_id, json_object **context,
                           GError **error)
{
    if (!(*context = begin(turn->services, &(struct chat){session_id, turn->message}, error)))
        return false;
    json_set_bool(json_get(*context, "shop"), "sends_mail", false);
    recall(turn, *context);
    return loop_run(turn, turn->services->planner, error);
}
