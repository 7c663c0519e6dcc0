/* shopdesk backup, and shopdesk restore */
#include "db/backup.h"

#include <signal.h>
#include <stdio.h>

#include "cli/command.h"
#include "db/migrate.h"
#include "stack/borrow.h"

extern const struct command command_backup, command_restore;

static bool back_up(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_backup, NULL, &argc, &argv, error))
        return false;
    if (argc != 2)
        return command_misused(&command_backup, error);

    g_autoptr(Borrowed) database = borrow_database(settings, error);
    return database && backup_write(database->url, argv[1], error);
}

static bool restore(const Settings *settings, int argc, char **argv, GError **error)
{
    gboolean replace = false;
    const GOptionEntry options[] = {
        {"replace", 0, 0, G_OPTION_ARG_NONE, &replace, "Even if the shop has data of its own",
         NULL},
        {0},
    };
    if (!command_options(&command_restore, options, &argc, &argv, error))
        return false;
    if (argc != 2)
        return command_misused(&command_restore, error);

    signal(SIGPIPE, SIG_IGN);
    g_autoptr(Borrowed) database = borrow_database(settings, error);
    if (!database || !backup_restore(database->url, argv[1], replace, error))
        return false;

    g_autoptr(Db) db = db_new(database->url, "shopdesk-admin");
    return migrate(db, settings->agent_database_url, false, error) &&
           printf("Restored %s.\n", argv[1]) > 0;
}

const struct command command_backup = {
    .name = "backup",
    .arguments = "FILE",
    .about = "Write the whole shop to a file",
    .run = back_up,
};

const struct command command_restore = {
    .name = "restore",
    .arguments = "FILE [--replace]",
    .about = "Load a backup, whole or not at all",
    .run = restore,
};
