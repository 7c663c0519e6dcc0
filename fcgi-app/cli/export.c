/* shopdesk export: prints products, orders or the FAQ as CSV that imports again. */
#include <errno.h>
#include <stdio.h>

#include "cli/command.h"
#include "db/csv.h"
#include "intake/import/kind.h"

extern const struct command command_export;

static void print(const char *bytes, size_t length, void *data G_GNUC_UNUSED)
{
    fwrite(bytes, 1, length, stdout);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_export, NULL, &argc, &argv, error))
        return false;
    if (argc != 2)
        return command_misused(&command_export, error);

    const struct import_kind *kind = import_kind_find(argv[1], error);
    if (!kind)
        return false;

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autofree char *sql = g_strdup_printf("select * from admin.export_%s()", kind->name);
    if (!db_csv(db, sql, DB_NO_ARGS, print, NULL, error))
        return false;
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(error, ERROR_INTERNAL, "The export is incomplete: %s.", g_strerror(errno));
    return true;
}

const struct command command_export = {
    .name = "export",
    .arguments = "faq|products|orders",
    .about = "Print products, orders or the FAQ as CSV",
    .run = run,
};
