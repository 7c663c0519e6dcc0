/* shopdesk sync */
#include "jobs/sync.h"

#include <stdio.h>

#include "cli/command.h"
#include "db/db.h"

extern const struct command command_sync;

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_sync, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_sync, error);

    signal(SIGPIPE, SIG_IGN);
    if (!chore_run_once(&sync_now_chore, &(Services){settings}, error))
        return false;

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autoptr(json_object) state = db_call(db, "select admin.platform_state()", DB_NO_ARGS, error);

    JSON_FOREACH (resource, json_get(state, "resources"))
        printf("%s: %s\n", json_get_text(resource, "name"), json_get_text(resource, "held"));
    JSON_FOREACH (record, json_get(state, "refused"))
        printf("Not stored, among %s, id %s: %s\n", json_get_text(record, "resource"),
               json_get_text(record, "id"), json_get_text(record, "refusal"));
    return state;
}

const struct command command_sync = {
    .name = "sync",
    .about = "Pull from the connected WooCommerce or Shopify once",
    .run = run,
};
