/* The planner that asks models: when to ask again, when to ask another, and when to give up. */
#include "agent/planner.h"

#include "agent/facts/check.h"
#include "agent/model/ask.h"
#include "agent/model/choice.h"
#include "agent/model/finish.h"
#include "agent/model/health.h"
#include "agent/model/interpreter.h"
#include "agent/progress.h"
#include "agent/translation.h"
#include "base/log.h"

/* For each decision of each model. */
#define MAX_CORRECTIONS 2
#define MAX_RETRIES 2
#define FIRST_BACK_OFF_MS 200
#define MAX_WAITING_MS 5000
/* For each turn. */
#define MAX_CATCHES 1

#define MAX_REST_S 3600
#define PULSE_US (500 * G_TIME_SPAN_MILLISECOND)

struct model_planner {
    struct planner planner;
    struct planner *fallback;
    Prompt *prompt;
};

/* The planner's notes on a turn. */
struct notes {
    const char *first_model; /* the customer's choice */
    size_t next_in_order;
    int catches;
    bool has_asked, has_translated;

    /* On the model that has the turn. */
    const char *model;
    struct health stored;
    unsigned quirks;       /* to be stored once the model has answered with them */
    unsigned trial_quirks; /* for this turn only */
    bool calls_natively;
    enum prompt_size size;
    json_object *echoes;
};

static void free_notes(void *data)
{
    struct notes *notes = data;

    json_object_put(notes->echoes);
    g_free(notes);
}

/* The retries that one decision has used on one model. */
struct tries {
    int corrections, retries, waited_ms;
    struct correction correction;
};

enum next {
    NEXT_DONE,
    NEXT_AGAIN,
    NEXT_MODEL,
    NEXT_FALLBACK,
};

static bool is_mode(const Turn *turn, const char *mode)
{
    return g_str_equal(turn->services->settings->llm_tool_mode, mode);
}

/* The built-in planner reads only English, so it can do nothing for another shop. */
static bool only_interprets(const Turn *turn, const char *model)
{
    return model_only_interprets(turn->services->settings, model) &&
           g_str_equal(translation_shop_language(turn), "en");
}

static bool take_up(Turn *turn, struct notes *notes, const char *model)
{
    const Services *services = turn->services;
    struct health health = health_of(turn, model);

    if (health.is_down ||
        (health.is_ailing &&
         !health_claim_trial(services->db, model, services->settings->llm_timeout_s)))
        return false;
    turn_switch_model(turn, model);
    notes->model = model;
    notes->stored = health;
    notes->quirks = is_mode(turn, "native") ? health.quirks & ~QUIRK_NO_TOOLS : health.quirks;
    notes->trial_quirks = is_mode(turn, "text") ? QUIRK_NO_TOOLS : 0;
    notes->calls_natively = is_mode(turn, "native");
    notes->size = PROMPT_FULL;
    json_object_put(notes->echoes);
    notes->echoes = json_object_new_array();
    return true;
}

static bool take_up_next(Turn *turn, struct notes *notes)
{
    for (const char *model; (model = turn->services->settings->llm_models[notes->next_in_order]);) {
        notes->next_in_order++;
        if (model != notes->first_model && take_up(turn, notes, model))
            return true;
    }
    return false;
}

static bool take_up_first(Turn *turn, struct notes *notes)
{
    for (char **model = turn->services->settings->llm_models; *model; model++)
        if (g_str_equal(*model, turn->model))
            notes->first_model = *model;
    return (notes->first_model && take_up(turn, notes, notes->first_model)) ||
           take_up_next(turn, notes);
}

/* A quirk is stored only after the retry succeeds: an error may merely quote the customer. */
static void learn(Turn *turn, struct notes *notes, const Verdict *verdict)
{
    notes->calls_natively |= verdict->chat->calls->len > 0;

    /* Holding answers back slows them, so it outlasts this turn only if reasoning was shown. */
    if (verdict->began_in_reasoning && !is_mode(turn, "text"))
        notes->trial_quirks |= QUIRK_STARTS_IN_REASONING;
    if (verdict->began_in_reasoning && verdict->withdrew_words)
        notes->quirks |= QUIRK_STARTS_IN_REASONING;
    else if (!verdict->began_in_reasoning && verdict->kind == VERDICT_DECIDED &&
             !verdict->decision.tool)
        notes->quirks &= ~QUIRK_STARTS_IN_REASONING;

    /* A server that ignores the tools is likely to ignore their results too. */
    if (verdict->called_in_text && is_mode(turn, "auto"))
        notes->trial_quirks |= QUIRK_NO_TOOLS;

    if (verdict->called_in_content)
        notes->quirks |= QUIRK_CALLS_IN_CONTENT;
    else if (verdict->chat->calls->len)
        notes->quirks &= ~QUIRK_CALLS_IN_CONTENT;

    if (notes->stored.is_ailing || notes->stored.has_failure ||
        notes->quirks != notes->stored.quirks)
        health_note_answer(turn->services->db, notes->model, notes->quirks);
    notes->stored = (struct health){.quirks = notes->quirks};
}

static enum next give_rest(Turn *turn, const struct notes *notes, const ChatReply *chat)
{
    int seconds = MAX(turn->services->settings->llm_cooldown_s, chat->retry_after_ms / 1000);

    if (seconds || notes->stored.is_ailing)
        health_note_failure(turn->services->db, notes->model, MIN(seconds, MAX_REST_S),
                            chat->cause);
    return NEXT_MODEL;
}

static enum next back_off(Turn *turn, const struct notes *notes, struct tries *tries,
                          const ChatReply *chat)
{
    int usual_ms = FIRST_BACK_OFF_MS << tries->retries;
    int wait_ms = chat->retry_after_ms ?: g_random_int_range(usual_ms * 3 / 4, usual_ms * 5 / 4);
    gint64 until = g_get_monotonic_time() + wait_ms * G_TIME_SPAN_MILLISECOND;

    if (tries->retries++ == MAX_RETRIES || wait_ms > MAX_WAITING_MS - tries->waited_ms ||
        until >= turn->deadline || notes->stored.is_ailing)
        return give_rest(turn, notes, chat);

    tries->waited_ms += wait_ms;
    for (gint64 left; turn_pulse(turn) && (left = until - g_get_monotonic_time()) > 0;)
        g_usleep(MIN(left, PULSE_US));
    return NEXT_AGAIN;
}

/* This customer's request may be the cause, so the model stays in service for others. */
static enum next pass_over(Turn *turn, struct notes *notes)
{
    if (notes->stored.is_ailing)
        health_note_failure(turn->services->db, notes->model, 0, NULL);
    return NEXT_MODEL;
}

static enum next after_failure(Turn *turn, struct notes *notes, struct tries *tries,
                               const ChatReply *chat)
{
    log_error("model %s: %s", notes->model, chat->cause);
    switch (chat->outcome) {
    case CHAT_QUIRK:
        if (chat->quirk == QUIRK_NO_TOOLS && is_mode(turn, "native"))
            return pass_over(turn, notes);
        notes->quirks |= chat->quirk;
        return NEXT_AGAIN;
    case CHAT_OVERFLOW:
        if (notes->size == PROMPT_BARE)
            return pass_over(turn, notes);
        notes->size = turn->history && turn->history->len ? notes->size + 1 : PROMPT_BARE;
        return NEXT_AGAIN;
    case CHAT_FALTERED:
        return back_off(turn, notes, tries, chat);
    case CHAT_DOWN:
        return give_rest(turn, notes, chat);
    case CHAT_ABANDONED:
        return NEXT_FALLBACK;
    default:
        return pass_over(turn, notes);
    }
}

static enum next after_bad_reply(Turn *turn, struct tries *tries, Verdict *verdict)
{
    struct notes *notes = turn->planner_state;
    bool is_catch = verdict->kind == VERDICT_UNSUPPORTED;

    /* A catch is not logged: it is in the database, and may quote the customer. */
    if (!is_catch)
        log_info("model %s: %s", notes->model, verdict->correction.reason);
    /* Once a search has been made, a second try would only be a second guess. */
    if (verdict->is_baseless && turn->steps->len)
        return finish_admit_ignorance(turn) ? NEXT_DONE : NEXT_FALLBACK;
    if (is_catch && notes->catches++ == MAX_CATCHES)
        return NEXT_FALLBACK;
    if (!is_catch && tries->corrections++ == MAX_CORRECTIONS)
        return NEXT_MODEL;
    correction_clear(&tries->correction);
    tries->correction = verdict->correction;
    verdict->correction = (struct correction){0};
    return NEXT_AGAIN;
}

static bool is_over_budget(const Turn *turn)
{
    gint64 budget = turn->services->settings->llm_daily_tokens;
    gint64 spent = json_get_int(turn->context, "tokens_today");

    return budget && spent + turn->prompt_tokens + turn->completion_tokens >= budget;
}

static bool look_up(Turn *turn, Decision *decision)
{
    struct planner *builtin = turn->services->builtin;

    return builtin->look_up(builtin, turn, decision);
}

/* A model may answer a foreign message without a search, whatever it is told. */
static bool look_up_in_translation(Turn *turn, Decision *decision)
{
    struct notes *notes = turn->planner_state;

    if (notes->has_translated || !interpreter_is_needed(turn))
        return false;
    notes->has_translated = true;
    return interpreter_read(turn, NULL) && look_up(turn, decision);
}

/* The model has called a tool, or finished its answer, or had it stopped. */
static enum next after_reply(Turn *turn, struct tries *tries, Verdict *verdict, Decision *decision)
{
    bool is_guided = turn->services->settings->llm_look_up_first;

    if (!verdict->decision.tool && is_guided && finish_ignores_wish(turn)) {
        turn_unsay(turn);
        return NEXT_FALLBACK;
    }
    if (!verdict->decision.tool && is_guided && look_up_in_translation(turn, decision))
        return NEXT_DONE;
    if (verdict->kind != VERDICT_DECIDED)
        return after_bad_reply(turn, tries, verdict);
    /* A model may give up easily. The planner shows what was found, or asks what is needed. */
    if (verdict->admits && (finish_has_finding(turn) || (!turn->steps->len && is_guided))) {
        turn_unsay(turn);
        return NEXT_FALLBACK;
    }
    if (!verdict->decision.tool && fact_check_is_strict(turn)) {
        finish_state_deeds(turn);
        finish_offer_ticket(turn);
    }
    *decision = verdict->decision;
    verdict->decision = (Decision){0};
    return NEXT_DONE;
}

static enum next interpret(Turn *turn, struct notes *notes)
{
    g_autoptr(GError) error = NULL;

    if (!interpreter_read(turn, &error)) {
        log_error("model %s: %s", notes->model, error->message);
        return give_rest(turn, notes, &(ChatReply){.cause = error->message});
    }
    if (notes->stored.is_ailing || notes->stored.has_failure)
        health_note_answer(turn->services->db, notes->model, notes->quirks);
    turn->is_interpreted = true;
    return NEXT_FALLBACK;
}

static enum next ask_once(const Prompt *prompt, Turn *turn, struct tries *tries, Decision *decision)
{
    struct notes *notes = turn->planner_state;

    if (!turn_pulse(turn) || is_over_budget(turn))
        return NEXT_FALLBACK;
    if (only_interprets(turn, notes->model))
        return interpret(turn, notes);
    if (turn->services->settings->llm_look_up_first && !notes->has_asked && look_up(turn, decision))
        return NEXT_DONE;
    notes->has_asked = true;

    struct question question = {
        .prompt = prompt,
        .model = notes->model,
        .quirks = notes->quirks | notes->trial_quirks,
        .size = notes->size,
        .correction = tries->correction.reason ? &tries->correction : NULL,
        .calls_natively = notes->calls_natively,
        .echoes = notes->echoes,
    };
    g_auto(Verdict) verdict = model_ask(turn, &question);
    if (verdict.kind == VERDICT_FAILED)
        return after_failure(turn, notes, tries, verdict.chat);

    learn(turn, notes, &verdict);
    if (verdict.decision.tool)
        json_object_array_put_idx(notes->echoes, turn->steps->len, g_steal_pointer(&verdict.echo));
    return after_reply(turn, tries, &verdict, decision);
}

static bool ask_models(const Prompt *prompt, Turn *turn, Decision *decision)
{
    enum next next;

    if (!turn->planner_state) {
        turn->planner_state = g_new0(struct notes, 1);
        turn->planner_state_free = free_notes;
        if (is_over_budget(turn) || !take_up_first(turn, turn->planner_state))
            return false;
    }
    do {
        struct tries tries = {0};
        while ((next = ask_once(prompt, turn, &tries, decision)) == NEXT_AGAIN) {
        }
        correction_clear(&tries.correction);
    } while (next == NEXT_MODEL && turn_pulse(turn) && take_up_next(turn, turn->planner_state));
    return next == NEXT_DONE;
}

/* A planner meets its tools only in a turn, so each worker builds the prompt at its first. */
static const Prompt *prompt_for(struct model_planner *self, const struct tool *const *tools)
{
    if (self->prompt && !prompt_is_for(self->prompt, tools))
        g_clear_pointer(&self->prompt, prompt_free);
    return self->prompt ?: (self->prompt = prompt_new(tools));
}

static void decide(struct planner *planner, Turn *turn, Decision *decision)
{
    struct model_planner *self = (struct model_planner *)planner;

    if (!turn_is_planned(turn)) {
        if (ask_models(prompt_for(self, turn->tools), turn, decision))
            return;
        if (!turn->is_interpreted)
            turn_switch_model(turn, BUILTIN_MODEL);
    }
    self->fallback->decide(self->fallback, turn, decision);
    if (!decision->tool && turn->is_translated)
        interpreter_apologise(turn);
}

static void free_planner(struct planner *planner)
{
    struct model_planner *self = (struct model_planner *)planner;

    g_clear_pointer(&self->prompt, prompt_free);
    g_free(self);
}

struct planner *model_planner_new(const Settings *settings, struct planner *fallback)
{
    if (!settings->llm_base_url)
        return fallback;

    struct model_planner *self = g_new(struct model_planner, 1);
    *self = (struct model_planner){{decide, free_planner}, fallback};
    return &self->planner;
}
