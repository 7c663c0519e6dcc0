#include "agent/progress.h"

#include "agent/events.h"

#define HEARTBEAT_US (5 * G_USEC_PER_SEC)
#define RENEWAL_US (3 * G_USEC_PER_SEC) /* well within internal.lease_end() */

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
    if (turn->id && now - turn->renewed_at >= RENEWAL_US) {
        db_run(turn->services->db, "select agent.renew_lease($1, $2)",
               DB_ARGS(turn->id, json_get_text(turn->context, "attempt")), NULL);
        turn->renewed_at = g_get_monotonic_time();
    }
    return now < turn->deadline;
}
