/* shopdesk token add: an API token for a script. It is shown this once. */
#include <stdio.h>

#include "base/secret.h"
#include "cli/command.h"
#include "db/db.h"

extern const struct command command_token;

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autofree char *role = NULL;
    const GOptionEntry options[] = {
        {"role", 0, 0, G_OPTION_ARG_STRING, &role, "owner or staff (the default)", "ROLE"},
        {0},
    };
    if (!command_options(&command_token, options, &argc, &argv, error))
        return false;
    if (argc != 3 || !g_str_equal(argv[1], "add"))
        return command_misused(&command_token, error);

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);

    return db_run(db, "select admin.add_token($1, $2, $3)",
                  DB_ARGS(argv[2], role ? role : "staff", hash), error) &&
           puts(token) != EOF;
}

const struct command command_token = {
    .name = "token",
    .arguments = "add NAME [--role owner|staff]",
    .about = "Make an API token and print it",
    .run = run,
};
