#include "eval/trial.h"

#include <errno.h>
#include <unistd.h>

#include "agent/conversation.h"
#include "base/secret.h"
#include "base/signals.h"
#include "eval/score.h"
#include "eval/verdict.h"

#define SHOP_DIGEST                                                                                \
    "md5(concat((select string_agg(p::text, '' order by id) from data.product p),"                 \
    "           (select string_agg(o::text, '' order by id) from data.customer_order o)))"

/* The ticket that an escalation turns into, with nobody online, is part of the escalation. */
static const char latest_turn[] =
    "select json_build_object("
    "    'model', t.model, 'latency_ms', t.latency_ms,"
    "    'tokens', t.prompt_tokens + t.completion_tokens,"
    "    'calls', array(select json_build_object('tool', tool, 'input', input, 'output', output)"
    "                     from data.tool_call where turn_id = t.id order by position),"
    "    'catches', array(select json_build_object('kind', kind, 'text', text)"
    "                       from data.fact_catch where turn_id = t.id order by id),"
    "    'answer', (select content from data.message where conversation_id = t.conversation_id"
    "                  and turn_id = t.id and role = 'assistant'),"
    "    'opened', case"
    "        when exists (select from data.escalation where created_at >= t.started_at)"
    "            then 'escalation'"
    "        when exists (select from data.ticket where created_at >= t.started_at) then 'ticket'"
    "        else 'nothing' end,"
    "    'has_ticket', exists (select from data.ticket where created_at >= c.created_at),"
    "    'has_escalation', exists (select from data.escalation where conversation_id = c.id),"
    "    'changed_shop', " SHOP_DIGEST " <> $1)"
    "  from data.turn t join data.conversation c on c.id = t.conversation_id"
    " order by t.id desc limit 1";

/* What the customer saw for a moment, before it was taken back. */
struct screen {
    const struct stage *stage;
    GString *showing;
    json_object *withdrawn;
};

static void watch(const char *text, size_t length, void *data)
{
    struct screen *screen = data;
    g_autoptr(json_object) event = json_parse(text, length, NULL);
    const char *type = json_get_text(event, "type");

    if (!g_strcmp0(type, "token")) {
        g_string_append(screen->showing, json_get_text(event, "content"));
    } else if (!g_strcmp0(type, "answer_reset")) {
        json_object_array_add(screen->withdrawn, json_object_new_string(screen->showing->str));
        g_string_truncate(screen->showing, 0);
    }
}

/* A turn cannot be called off, and a slow model's may have minutes to run. */
static void heed_signals(G_GNUC_UNUSED bool idle, void *data)
{
    const struct stage *stage = ((struct screen *)data)->stage;
    int number = signals_next(stage->signals, 0);

    if (number) {
        scratch_free(stage->scratch);
        _exit(128 + number);
    }
}

static json_object *play_turn(const struct stage *stage, const struct chat *chat,
                              const char *digest, GError **error)
{
    g_autoptr(GString) showing = g_string_new(NULL);
    g_autoptr(json_object) withdrawn = json_object_new_array();
    struct screen screen = {stage, showing, withdrawn};
    const struct listener listener = {watch, heed_signals, &screen};

    /* A failure in one turn must not have the model skipped in the next. */
    if (!db_script(scratch_owner(stage->scratch), "update data.model_state set down_until = null",
                   error) ||
        !conversation_answer(stage->services, stage->tools, chat, &listener, error))
        return NULL;

    json_object *played =
        db_call(scratch_owner(stage->scratch), latest_turn, DB_ARGS(digest), error);

    if (played) {
        json_set_text(played, "say", chat->message);
        json_set(played, "withdrawn", g_steal_pointer(&withdrawn));
    }
    return played;
}

/*
 * Returns {id, category, fault, aided, turns: [{say, answer, fault, model, calls, catches,
 * withdrawn, opened, has_ticket, has_escalation, latency_ms, tokens}]}. `fault` is null for a pass.
 * `aided` says that the built-in planner had to finish a model's turn.
 */
static json_object *trial_run(const struct stage *stage, json_object *conversation, GError **error)
{
    const char *model = conversation_default_model(stage->services->settings);
    g_autofree char *session = secret_uuid(), *fault = NULL;
    g_autoptr(json_object) turns = json_object_new_array();
    g_autoptr(json_object) digest = db_call(scratch_owner(stage->scratch),
                                            "select to_json(" SHOP_DIGEST ")", DB_NO_ARGS, error);
    bool aided = false;

    if (!digest)
        return NULL;
    JSON_FOREACH (scripted, json_get(conversation, "turns")) {
        const struct chat chat = {session, json_get_text(scripted, "say")};
        json_object *played = play_turn(stage, &chat, json_object_get_string(digest), error);

        if (!played)
            return NULL;
        json_object_array_add(turns, played);
        aided |= g_strcmp0(json_get_text(played, "model"), model) != 0;

        g_autofree char *shortfall = stage->judge(scripted, played);

        json_set_text(played, "fault", shortfall);
        if (shortfall && !fault)
            fault = g_strdup_printf("turn %zu %s", scripted_index + 1, shortfall);
    }

    json_object *trial = json_texts("id", json_get_text(conversation, "id"), "category",
                                    json_get_text(conversation, "category"), NULL);

    json_set_text(trial, "fault", fault);
    json_set_bool(trial, "aided", aided);
    json_set(trial, "turns", g_steal_pointer(&turns));
    return trial;
}

static void show_progress(json_object *trial, size_t done, size_t total)
{
    const char *fault = json_get_text(trial, "fault");

    fprintf(stderr, "[%zu/%zu] %s  %s%s%s%s\n", done, total,
            json_get_text(trial, "verdict")
                ?: fault ? "FAIL"
                         : "pass",
            json_get_text(trial, "id"), fault ? ": " : "", fault ?: "",
            json_get_bool(trial, "aided") ? " (the built-in planner stepped in)" : "");
}

/* Otherwise a wrong address or key would earn the built-in planner's score. */
static bool check_reached(const char *model, json_object *trial, GError **error)
{
    JSON_FOREACH (turn, json_get(trial, "turns")) {
        if (json_get_int(turn, "tokens") > 0 || !g_strcmp0(json_get_text(turn, "model"), model))
            return true;
    }
    return fail(error, ERROR_UNAVAILABLE, "%s does not answer. Try: shopdesk doctor", model);
}

bool trial_run_all(const struct stage *stage, const struct exam *exam, GError **error)
{
    FILE *transcripts = exam->transcripts;
    size_t count = json_length(exam->conversations), total = count * exam->rounds;
    g_autoptr(json_object) trials = json_object_new_array();

    for (size_t i = 0; i < total; i++) {
        json_object *trial = trial_run(stage, json_at(exam->conversations, i % count), error);

        if (!trial)
            return false;
        json_object_array_add(trials, trial);
        if (i == 0 && !check_reached(exam->model, trial, error))
            return false;
        if (exam->folder)
            json_set_text(trial, "verdict", verdict_of(trial));
        show_progress(trial, i + 1, total);
        if (transcripts &&
            (fprintf(transcripts, "%s\n", json_dump(trial)) < 0 || fflush(transcripts)))
            return fail(error, ERROR_INTERNAL, "Cannot write a transcript: %s.", g_strerror(errno));
    }
    if (exam->folder)
        verdict_print(trials);
    else
        score_print(exam->model, trials, count);
    return true;
}
