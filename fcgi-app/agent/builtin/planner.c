/* The built-in planner: makes a plan for the message, carries it out, and words the answer. */
#include "agent/planner.h"

#include "agent/builtin/plan.h"
#include "agent/dialogue.h"
#include "agent/search/finding.h"
#include "text/replies.h"

struct builtin {
    struct planner planner;
    Labeller *intents;

    /* The turn in hand. Its planner_state is not used, as it may be the model planner's. */
    char *turn_id;
    GPtrArray *plan;
    guint inherited; /* steps that the router or a model had made before the plan */
};

const GPtrArray *reading_of(const Turn *turn)
{
    const struct builtin *self = (struct builtin *)turn->services->builtin;

    /* Only a memo, so the turn is still the same to whoever holds it as const. */
    if (!turn->reading)
        ((Turn *)turn)->reading = reading_new(self->intents, turn->message);
    return turn->reading;
}

void reading_replace(Turn *turn, const char *translation)
{
    const struct builtin *self = (struct builtin *)turn->services->builtin;

    g_clear_pointer(&turn->reading, g_ptr_array_unref);
    turn->reading = reading_new(self->intents, translation);
    turn->is_translated = true;
}

/* A model words its arguments otherwise, so any call that it made of the tool will do. */
static bool is_done(const struct builtin *self, const Turn *turn, const Action *action)
{
    for (guint i = 0; i < self->inherited; i++) {
        const Step *step = turn->steps->pdata[i];

        if (json_get(step->result, "error"))
            continue;
        if (g_str_equal(step->tool, action->tool->name) ||
            (tool_find(turn->tools, step->tool)->traits & TOOL_HANDS_OVER &&
             action->tool->traits & TOOL_OPENS_TICKET))
            return true;
    }
    return tool_find_repeat(turn, action->tool, action->input);
}

static const Action *next_call(const struct builtin *self, const Turn *turn, bool only_look_ups)
{
    for (guint i = 0; i < self->plan->len; i++) {
        const Action *action = self->plan->pdata[i];

        if (action->tool && (!only_look_ups || action->tool->traits & TOOL_LOOKS_UP) &&
            !is_done(self, turn, action))
            return action;
    }
    return NULL;
}

static void add_paragraph(GString *answer, const char *text)
{
    if (*text && !strstr(answer->str, text))
        g_string_append_printf(answer, "%s%s", answer->len ? "\n\n" : "", text);
}

/* An aside is told only if it answers. */
static bool is_idle_aside(const struct builtin *self, const Step *step)
{
    for (guint i = 0; i < self->plan->len; i++) {
        const Action *action = self->plan->pdata[i];

        if (action->is_aside && action->input == step->input)
            return !finding_answers(step->result);
    }
    return false;
}

/* A model's search that found nothing is not worth telling if a later step went better. */
static bool is_superseded(const struct builtin *self, const Turn *turn, guint position)
{
    json_object *result = ((Step *)turn->steps->pdata[position])->result;

    return position < self->inherited && position + 1 < turn->steps->len &&
           (json_get(result, "error") || finding_is_empty(result));
}

static void word_steps(const struct builtin *self, const Turn *turn, GString *answer)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];
        g_autoptr(GString) text = g_string_new(NULL);

        if (!is_idle_aside(self, step) && !is_superseded(self, turn, i))
            tool_word(turn, step, text);
        add_paragraph(answer, g_strchomp(text->str));
    }
}

/* Whether a result has asked for something already. An answer has one question at most. */
static bool has_asked(const Turn *turn)
{
    return dialogue_question(turn) && json_get_int(dialogue_question(turn), "age") == 0 &&
           turn->steps->len > 0;
}

/* A model that has acted may have dealt with what the plan would say. */
static bool has_own_say(const struct builtin *self, const Turn *turn)
{
    for (guint i = turn->is_routed; i < self->inherited; i++)
        if (!(tool_find(turn->tools, ((Step *)turn->steps->pdata[i])->tool)->traits &
              TOOL_LOOKS_UP))
            return false;
    return true;
}

static void answer(const struct builtin *self, Turn *turn)
{
    g_autoptr(GString) text = g_string_new(NULL);

    word_steps(self, turn, text);

    bool may_ask = !has_asked(turn);

    for (guint i = 0; i < self->plan->len && has_own_say(self, turn); i++) {
        const Action *action = self->plan->pdata[i];

        if (action->tool || (action->awaits && !may_ask))
            continue;
        add_paragraph(text, action->text);
        if (action->awaits)
            dialogue_await(turn, action->awaits, json_object_get(action->input));
        may_ask &= !action->awaits;
    }
    if (self->inherited == 0 && next_call(self, turn, false))
        replies_add(g_string_append(text, "\n\n"), "talk.too_much", NULL);
    if (text->len == 0 && !json_get(dialogue_question(turn), "reminder"))
        replies_add(text, "talk.cannot", NULL);
    turn_say(turn, text->str, -1);
}

static void forget_turn(struct builtin *self)
{
    g_clear_pointer(&self->plan, g_ptr_array_unref);
    g_clear_pointer(&self->turn_id, g_free);
}

static void take_up_turn(struct builtin *self, Turn *turn)
{
    /* A turn that a tool's failure ended has left its plan behind. */
    if (g_strcmp0(self->turn_id, turn->id) != 0 || turn->steps->len <= self->inherited)
        forget_turn(self);
    if (!self->plan) {
        self->turn_id = g_strdup(turn->id);
        self->inherited = turn->steps->len;
        self->plan = plan_for(turn);
    }
}

static bool decide_call(const Action *action, Decision *decision)
{
    if (action)
        *decision =
            (Decision){g_strdup(action->text), action->tool, json_object_get(action->input)};
    return action != NULL;
}

/* A failed aside goes unmentioned, and so does the ticket that it offered. */
static void drop_unsaid_offer(const struct builtin *self, Turn *turn)
{
    const Step *last = turn->steps->len ? turn->steps->pdata[turn->steps->len - 1] : NULL;

    if (last && is_idle_aside(self, last))
        dialogue_settle(turn, "ticket_consent");
}

static void decide(struct planner *planner, Turn *turn, Decision *decision)
{
    struct builtin *self = (struct builtin *)planner;

    take_up_turn(self, turn);
    drop_unsaid_offer(self, turn);
    if (turn->steps->len < MAX_TOOL_CALLS && decide_call(next_call(self, turn, false), decision))
        return;
    answer(self, turn);
    forget_turn(self);
}

/* Leaves one of the turn's calls unused, since the model may need it to open a ticket. */
static bool look_up(struct planner *planner, Turn *turn, Decision *decision)
{
    struct builtin *self = (struct builtin *)planner;

    take_up_turn(self, turn);
    if (turn->steps->len < MAX_TOOL_CALLS - 1 && decide_call(next_call(self, turn, true), decision))
        return true;
    forget_turn(self);
    return false;
}

static void builtin_free(struct planner *planner)
{
    struct builtin *self = (struct builtin *)planner;

    forget_turn(self);
    labeller_free(self->intents);
    g_free(self);
}

struct planner *builtin_planner_new(const Services *services, GError **error)
{
    Labeller *intents = intents_learn(services, error);

    if (!intents)
        return NULL;

    struct builtin *self = g_new0(struct builtin, 1);

    self->planner = (struct planner){decide, builtin_free, look_up};
    self->intents = intents;
    return &self->planner;
}
