#include "tools/orders/dialogue.h"

static const char *const order_tools[] = {
    "check_order_status", "verify_ownership", "request_order_change", "confirm_order_change", NULL,
};

json_object *dialogue_last_result(const Turn *turn, int answers)
{
    for (size_t i = turn->history->len; answers > 0 && i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        for (size_t j = message->steps->len; j-- > 0;) {
            const Step *step = message->steps->pdata[j];
            if (g_strv_contains(order_tools, step->tool))
                return step->result;
        }
        answers -= g_str_equal(message->role, "assistant");
    }
    return NULL;
}

bool dialogue_awaits(json_object *result, const char *what)
{
    return g_strcmp0(json_get_text(result, "awaits"), what) == 0;
}

const char *dialogue_can_mail(const Turn *turn)
{
    return DB_FLAG(turn->services->settings->smtp_url);
}

json_object *dialogue_look_up(const struct tool_call *call, const char *number, GError **error)
{
    return db_call(call->db, "select agent.order_status($1, $2, $3, $4)",
                   DB_ARGS(call->turn_id, number, call->turn->services->settings->order_lookup,
                           dialogue_can_mail(call->turn)),
                   error);
}
