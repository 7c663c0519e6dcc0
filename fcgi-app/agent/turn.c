#include "agent/turn.h"

#include "agent/events.h"

#define HEARTBEAT_US (5 * G_USEC_PER_SEC)
#define RENEWAL_US (3 * G_USEC_PER_SEC) /* well within internal.lease_end() */

void step_free(Step *step)
{
    g_free(step->tool);
    g_free(step->thought);
    json_object_put(step->input);
    json_object_put(step->result);
    g_free(step->output);
    g_free(step);
}

void message_free(Message *message)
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
        .next_renewal = now + RENEWAL_US,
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

void turn_unsay(Turn *turn)
{
    bool was_heard = turn->answer_sent > 0;

    g_string_truncate(turn->answer, 0);
    turn->answer_sent = 0;
    if (was_heard)
        event_answer_reset(turn);
}

void turn_switch_model(Turn *turn, const char *model)
{
    if (g_str_equal(turn->model, model))
        return;
    event_model_switch(turn, turn->model, model);
    g_free(turn->model);
    turn->model = g_strdup(model);
}

bool turn_pulse(Turn *turn)
{
    event_token(turn);

    gint64 now = g_get_monotonic_time();
    bool idle = now - turn->last_emitted >= HEARTBEAT_US;
    if (idle)
        turn->last_emitted = now;
    if (turn->listener.flush)
        turn->listener.flush(idle, turn->listener.data);

    /* A failure here needs no handling: agent.finish_turn refuses a worker that lost its lease. */
    if (turn->id && now >= turn->next_renewal) {
        db_run(turn->services->db, "select agent.renew_lease($1, $2)",
               DB_ARGS(turn->id, json_get_text(turn->context, "attempt")), NULL);
        turn->next_renewal = g_get_monotonic_time() + RENEWAL_US;
    }
    return now < turn->deadline;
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
