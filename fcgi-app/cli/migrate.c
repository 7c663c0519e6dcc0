/* shopdesk migrate */
#include "db/migrate.h"
#include "cli/command.h"

extern const struct command command_migrate;

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");

    if (!command_options(&command_migrate, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_migrate, error);
    return migrate(db, settings->agent_database_url, settings->demo, error);
}

const struct command command_migrate = {
    .name = "migrate",
    .about = "Create the schema in DATABASE_URL, or bring it up to date",
    .run = run,
};
