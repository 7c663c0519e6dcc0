/* The connection to WooCommerce or Shopify, as the last pull left it. */
#include "doctor/visit.h"

void check_platform(struct visit *visit)
{
    g_autoptr(json_object) state =
        db_call(visit->db, "select admin.platform_state()", DB_NO_ARGS, NULL);
    const char *title = json_get_text(state, "title"), *failure = json_get_text(state, "failure");
    const char *last = json_get_text(state, "last_read") ?: "never";

    if (!title)
        visit_report(visit, NOTE, "platform",
                     "None is connected, so products and orders are as they were imported.");
    else if (failure)
        visit_report(visit, FAULT, "platform", "%s Last success: %s.", failure, last);
    else if (json_get_bool(state, "is_stale") && !json_get_bool(state, "is_pulling"))
        visit_report(visit, FAULT, "platform",
                     "%s is not being read. Run `shopdesk serve`, or `shopdesk jobs --once` from "
                     "cron. Last success: %s.",
                     title, last);
    else
        visit_report(visit, SOUND, "platform", "%s is connected. Last success: %s.", title, last);

    if (json_get(state, "webhook_trouble"))
        visit_report(visit, NOTE, "platform", "Changes come each minute, without webhooks. %s",
                     json_get_text(state, "webhook_trouble"));
}
