/* The built-in planner: makes a plan for the message, carries it out, and words the answer. */
#include "agent/planner.h"

#include "agent/builtin/plan.h"
#include "agent/builtin/recall.h"
#include "base/text.h"

struct builtin {
    struct planner planner;
    struct language language;

    /* The turn in hand. Its planner_state is not used, as it may be the model planner's. */
    char *turn_id;
    GPtrArray *plan;
    guint inherited; /* steps that the router or a model had made before the plan */
};

static bool router_has_answered(const Turn *turn)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        const struct tool *tool = tool_find(turn->tools, ((Step *)turn->steps->pdata[i])->tool);

        if (tool && tool->by_router)
            return true;
    }
    return false;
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

/* A product that has just been shown is not shown whole again for one detail. */
static bool word_detail(const Cues *cues, const Turn *turn, const Step *step, GString *out)
{
    const Step *earlier = recall_step(turn, "get_product_info");
    json_object *products = json_get(step->result, "products");
    g_auto(GStrv) details = cues_find(cues, CUE_PRODUCT_DETAIL, turn->message);

    if (!earlier || json_length(products) != 1 || g_strv_length(details) != 1 ||
        !json_object_equal(products, json_get(earlier->result, "products")))
        return false;

    bool is_warranty = cues_match(cues, CUE_WARRANTY, *details);
    const char *fact = json_get_text(json_at(products, 0), is_warranty ? "warranty" : "price_text");

    if (!fact || !(is_warranty || cues_match(cues, CUE_PRICE, *details)))
        return false;
    g_string_append(out, is_warranty ? "The warranty on the **" : "The price of the **");
    text_append_literal(out, json_get_text(json_at(products, 0), "name"));
    g_string_append(out, "** is ");
    text_append_literal(out, fact);
    g_string_append_c(out, '.');
    return true;
}

static void word_step(const Cues *cues, const Turn *turn, const Step *step, GString *answer)
{
    const struct tool *tool = tool_find(turn->tools, step->tool);
    g_autoptr(GString) text = g_string_new(NULL);

    if (!tool || !tool->answer || json_get(step->result, "error"))
        g_string_append(text, step->output);
    else if (!word_detail(cues, turn, step, text))
        tool->answer(step->result, turn, text);
    add_paragraph(answer, g_strchomp(text->str));
}

/* A search that found nothing is not worth telling if a later step went better. */
static bool is_superseded(const Turn *turn, guint position, guint inherited)
{
    const Step *step = turn->steps->pdata[position];
    bool failed = json_get(step->result, "error") || (g_str_equal(step->tool, "search_faq") &&
                                                      !json_get_bool(step->result, "confident"));

    return failed && position < inherited && position + 1 < turn->steps->len;
}

static void answer(const struct builtin *self, Turn *turn)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < turn->steps->len; i++)
        if (!is_superseded(turn, i, self->inherited))
            word_step(self->language.cues, turn, turn->steps->pdata[i], text);
    for (guint i = 0; i < self->plan->len && self->inherited == 0; i++) {
        const Action *action = self->plan->pdata[i];

        if (!action->tool)
            add_paragraph(text, action->text);
    }
    if (self->inherited == 0 && next_call(self, turn, false))
        add_paragraph(text, "That is as much as I can do at once. Please ask me the rest again.");
    turn_say(turn, text->len ? text->str : "Sorry, I can't help with that here.", -1);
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
        self->plan =
            router_has_answered(turn) ? g_ptr_array_new() : plan_for(&self->language, turn);
    }
}

static bool decide_call(const Action *action, Decision *decision)
{
    if (action)
        *decision =
            (Decision){g_strdup(action->text), action->tool, json_object_get(action->input)};
    return action != NULL;
}

static void decide(struct planner *planner, Turn *turn, Decision *decision)
{
    struct builtin *self = (struct builtin *)planner;

    take_up_turn(self, turn);
    if (turn->steps->len < MAX_TOOL_CALLS && decide_call(next_call(self, turn, false), decision))
        return;
    answer(self, turn);
    forget_turn(self);
}

/* Leaves one call for whoever goes on, since that may have to be a ticket. */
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
    classifier_free(self->language.intents);
    cues_free(self->language.cues);
    g_free(self);
}

struct planner *builtin_planner_new(GError **error)
{
    Classifier *intents = intents_learn(error);

    if (!intents)
        return NULL;

    struct builtin *self = g_new0(struct builtin, 1);

    self->planner = (struct planner){decide, builtin_free, look_up};
    self->language = (struct language){intents, cues_new()};
    return &self->planner;
}
