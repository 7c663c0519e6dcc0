#include "agent/turn.h"

void step_free(Step *step)
{
    g_free(step->tool);
    g_free(step->thought);
    json_object_put(step->input);
    json_object_put(step->result);
    g_free(step->output);
    g_free(step);
}

static void message_free(Message *message)
{
    g_free(message->role);
    g_free(message->content);
    g_ptr_array_unref(message->steps);
    g_free(message);
}

Turn *turn_new(Services *services, const struct tool *const *tools, const char *message,
               const struct listener *listener)
{
    gint64 now = g_get_monotonic_time();
    Turn *turn = g_new(Turn, 1);

    *turn = (Turn){
        .services = services,
        .tools = tools,
        .message = message,
        .deadline = now + (gint64)services->settings->turn_timeout_s * G_USEC_PER_SEC,
        .history = g_ptr_array_new_with_free_func((GDestroyNotify)message_free),
        .steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free),
        .answer = g_string_new(NULL),
        .state = json_object_new_object(),
        .model = g_strdup(BUILTIN_MODEL),
        .listener = listener ? *listener : (struct listener){0},
        .trace = g_string_new(NULL),
        .last_emitted = now,
        .renewed_at = now,
    };
    json_set(turn->state, "awaits", NULL);
    json_set(turn->state, "about", json_object_new_object());
    json_set(turn->state, "ages", json_object_new_object());
    return turn;
}

void turn_free(Turn *turn)
{
    if (turn->planner_state && turn->planner_state_free)
        turn->planner_state_free(turn->planner_state);
    g_ptr_array_unref(turn->history);
    g_ptr_array_unref(turn->steps);
    json_object_put(turn->findings);
    g_string_free(turn->answer, true);
    g_string_free(turn->trace, true);
    json_object_put(turn->state);
    g_clear_pointer(&turn->reading, g_ptr_array_unref);
    g_free(turn->restatement);
    g_free(turn->model);
    g_free(turn);
}

void turn_say(Turn *turn, const char *text, gssize length)
{
    g_string_append_len(turn->answer, text, length);
}

bool turn_is_planned(const Turn *turn)
{
    return turn->is_interpreted || g_str_equal(turn->model, BUILTIN_MODEL);
}

bool turn_can_mail(const Turn *turn)
{
    return turn->services->settings->smtp_url ||
           json_get_bool(json_get(turn->context, "shop"), "sends_mail");
}

static const Step *last_step_in(const GPtrArray *steps, const char *tool)
{
    for (size_t i = steps->len; i-- > 0;) {
        const Step *step = steps->pdata[i];
        if (g_str_equal(step->tool, tool))
            return step;
    }
    return NULL;
}

const Step *turn_last_step(const Turn *turn, const char *tool)
{
    const Step *step = last_step_in(turn->steps, tool);

    for (size_t i = turn->history->len; !step && i-- > 0;)
        step = last_step_in(((Message *)turn->history->pdata[i])->steps, tool);
    return step;
}
