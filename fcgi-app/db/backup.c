#include "db/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/share.h"
#include "db/db.h"
#include "db/migrate.h"
#include "db/url.h"

#define MAGIC "PGDMP"
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Its complaints go straight to stderr. An `out` of -1 discards what it prints. */
static GPid start(const char *const *argv, const char *url, int in, int out, GError **error)
{
    g_auto(GStrv) env = db_url_environment(url);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    GPid pid = 0;

    if (!g_spawn_async_with_fds(NULL, (char **)argv, env,
                                out < 0 ? flags | G_SPAWN_STDOUT_TO_DEV_NULL : flags, NULL, NULL,
                                &pid, in, out, -1, NULL))
        (void)fail(error, ERROR_UNAVAILABLE, "Cannot run %s. Install postgresql-client.", argv[0]);
    return pid;
}

static bool succeeds(GPid pid)
{
    int status = -1;
    return pid && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0;
}

static bool fail_on(const char *path, GError **error)
{
    return fail(error, ERROR_INVALID, "%s: %s.", path, g_strerror(errno));
}

static bool dump_into(const char *url, int file, GError **error)
{
    GPid dump = start(COMMAND("pg_dump", "--format=custom", "--no-password"), url, -1, file, error);

    return dump && (succeeds(dump) || fail(error, ERROR_INTERNAL, "No backup was made."));
}

bool backup_write(const char *url, const char *path, GError **error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return fail(error, ERROR_INVALID, "%s is not a file.", path);

    g_autofree char *partial = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_on(path, error);

    bool written = dump_into(url, file, error) &&
                   ((fsync(file) == 0 && rename(partial, path) == 0) || fail_on(path, error));
    close(file);
    if (!written)
        unlink(partial);
    return written;
}

static bool check_format(const char *path, GError **error)
{
    char start[sizeof MAGIC] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_on(path, error);

    bool fits = read(file, start, strlen(MAGIC)) > 0 && g_str_equal(start, MAGIC);
    close(file);
    return fits ||
           fail(error, ERROR_INVALID, "%s is not a file that `shopdesk backup` wrote.", path);
}

static bool feed(int pipe, const char *script, GError **error)
{
    g_autofree char *text = share_read(script, error);
    return text && dprintf(pipe, "%s\n", text) > 0;
}

/*
 * Makes room for the user's own objects in the backup. Of what --clean puts before the first entry,
 * only the drops are wanted: it also redefines views, in schemas that are gone by then.
 */
static bool feed_drops(int pipe, const char *file)
{
    g_autofree char *script = NULL;
    const char *const *argv =
        COMMAND("pg_restore", "--schema-only", "--clean", "--if-exists", "--file=-", file);

    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &script, NULL,
                      NULL, NULL))
        return false;

    g_auto(GStrv) lines = g_strsplit(script, "\n", -1);
    for (char **line = lines; *line && !g_str_has_prefix(*line, "-- Name: "); line++) {
        if (g_str_has_prefix(*line, "DROP ") || g_str_has_prefix(*line, "ALTER "))
            dprintf(pipe, "%s\n", *line);
    }
    return true;
}

/* Only a dump that was read to its end is followed by the script that commits. */
static bool feed_all(int pipe, const char *url, const char *path, bool replace, GError **error)
{
    g_autofree char *file = g_canonicalize_filename(path, NULL);
    const char *const *unpack =
        COMMAND("pg_restore", "--no-owner", "--no-privileges", "--file=-", file);

    return feed(pipe, "sql/restore/before.sql", error) && (!replace || feed_drops(pipe, file)) &&
           succeeds(start(unpack, url, -1, pipe, error)) &&
           feed(pipe, "sql/restore/after.sql", error);
}

bool backup_restore(const char *url, const char *path, bool replace, GError **error)
{
    g_autoptr(json_object) shipped = check_format(path, error) ? migrate_shipped(error) : NULL;
    int ends[2];
    if (!shipped || !g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;

    g_autofree char *known = g_strconcat("--set=shipped=", json_dump(shipped), NULL);
    g_autofree char *quiesce = share_path("sql/migrate/quiesce.sql");
    g_autofree char *set_quiesce = g_strconcat("--set=quiesce=", quiesce, NULL);
    GPid psql = start(COMMAND("psql", "--no-psqlrc", "--no-password", "--quiet", known, set_quiesce,
                              replace ? "--set=replace=true" : "--set=replace=false"),
                      url, ends[0], -1, error);
    close(ends[0]);

    bool fed = psql && feed_all(ends[1], url, path, replace, error);
    close(ends[1]);
    if (succeeds(psql) && fed)
        return true;
    return !*error &&
           fail(error, ERROR_INTERNAL, "Nothing was restored, and the shop is as it was.");
}
