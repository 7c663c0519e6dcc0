#include "stack/postgres.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/secret.h"
#include "db/db.h"

#define DEBIAN_VERSIONS "/usr/lib/postgresql"
#define CLUSTER (HANDED_FIRST "/data")
#define NEW_CLUSTER (HANDED_FIRST "/new")
#define OLDEST_VERSION 15
#define NEWEST_VERSION 40
/* A connection takes 5 MiB, which is more than its worker does. */
#define FEW_WORKERS 16
#define MOST_DIRECT_WORKERS 64
#define POOLED_CONNECTIONS 6
#define REPORT_CONNECTIONS 20
#define POLL_US (10 * G_TIME_SPAN_MILLISECOND)
#define SHUTDOWN_PATIENCE_US (15 * G_TIME_SPAN_SECOND)

/* Commits stay durable. Statements stay out of the log, since they hold customers' words. */
static const char *const tuning[] = {
    ("--unix_socket_directories=" HANDED_FIRST "," HANDED_SECOND),
    ("--port=" G_STRINGIFY(POSTGRES_PORT)),
    "--listen_addresses=",
    "--shared_buffers=64MB",
    "--jit=off",
    "--wal_level=minimal",
    "--max_wal_senders=0",
    "--max_wal_size=512MB",
    "--max_logical_replication_workers=0",
    "--update_process_title=off",
    "--dynamic_shared_memory_type=mmap",
    "--log_min_messages=log",
    "--log_min_error_statement=panic",
    "--log_checkpoints=off",
    NULL,
};

bool postgres_wants_pooler(const Settings *settings)
{
    g_autofree char *pgbouncer = program_find("pgbouncer", NULL);

    return settings->chat_workers > (pgbouncer ? FEW_WORKERS : MOST_DIRECT_WORKERS);
}

static int read_number(const State *state, const char *relative)
{
    g_autofree char *path = state_path(state, relative);
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

/* Of the version that made the cluster if there is one, else of the newest. */
static char *find_tool(const State *state, const char *name, GError **error)
{
    int made_by = read_number(state, "postgres/data/PG_VERSION");

    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        g_autofree char *path = g_strdup_printf(DEBIAN_VERSIONS "/%d/bin/%s", version, name);
        if ((!made_by || version == made_by) && access(path, X_OK) == 0)
            return g_steal_pointer(&path);
    }

    char *path = g_find_program_in_path(name);
    return path ? path
                : fail(error, ERROR_UNAVAILABLE,
                       "PostgreSQL's server is not installed. Install it, or set DATABASE_URL.");
}

int postgres_open_sockets(const State *state, GError **error)
{
    return state_folder_for_workers(state, "sockets", account_for("postgres"), error);
}

/* A program that knows STATE_DIR/postgres as HANDED_FIRST, and the workers' sockets as the second.
 */
static Child *database_child(const State *state, const char *name, char **argv, GError **error)
{
    g_autoptr(Child) child = child_new(name, argv);

    child->account = account_for("postgres");
    child->env = ARGV("LC_ALL=C.UTF-8", "PATH=/usr/bin:/bin");
    child->log_path = state_path(state, "postgres.log");

    int folder = state_folder(state, "postgres", child->account, 0700, error);
    if (folder < 0)
        return NULL;
    child_hand(child, folder);
    if ((folder = postgres_open_sockets(state, error)) < 0)
        return NULL;
    child_hand(child, folder);
    return g_steal_pointer(&child);
}

static bool run_in_folder(const State *state, const char *name, char **argv, GError **error)
{
    g_autoptr(Child) child = database_child(state, name, argv, error);
    return child && child_start(child, error) && child_finish(child, error);
}

bool postgres_exists(const State *state)
{
    return faccessat(state->lock, "postgres/data", F_OK, 0) == 0;
}

/* Built under another name, so that an interrupted attempt is never taken for a cluster. */
static bool create_cluster(const State *state, GError **error)
{
    g_autofree char *initdb = find_tool(state, "initdb", error);

    return initdb && run_in_folder(state, "rm", ARGV("/bin/rm", "-rf", NEW_CLUSTER), error) &&
           run_in_folder(state, "initdb",
                         ARGV(initdb, "-D", NEW_CLUSTER, "--username=shopdesk", "--auth=trust",
                              "--encoding=UTF8", "--no-sync"),
                         error) &&
           run_in_folder(state, "mv", ARGV("/bin/mv", NEW_CLUSTER, CLUSTER), error);
}

/* One flush of the file system takes a fraction of the time of initdb's thousand, one a file. */
Child *postgres_sync_new(const State *state, GError **error)
{
    return database_child(state, "sync", ARGV("/bin/sync", "-f", CLUSTER), error);
}

/* PostgreSQL itself would take a zombie, or a stranger with the same number, for its server. */
static bool has_server(const State *state)
{
    g_autofree char *data = state_path(state, "postgres/data");
    g_autofree char *cwd =
        g_strdup_printf("/proc/%d/cwd", read_number(state, "postgres/data/postmaster.pid"));
    struct stat ours, theirs;

    return stat(data, &ours) == 0 && stat(cwd, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

/* The server of an `up` that was killed is still shutting down, or has left its lock files. */
static bool clear_remains(const State *state, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + SHUTDOWN_PATIENCE_US;

    while (has_server(state)) {
        if (g_get_monotonic_time() > deadline)
            return fail(error, ERROR_CONFLICT, "A PostgreSQL is running in %s. Stop it first.",
                        state->path);
        g_usleep(POLL_US);
    }
    unlinkat(state->lock, "postgres/data/postmaster.pid", 0);
    unlinkat(state->lock, "postgres/.s.PGSQL." G_STRINGIFY(POSTGRES_PORT) ".lock", 0);
    unlinkat(state->lock, "workers/sockets/.s.PGSQL." G_STRINGIFY(POSTGRES_PORT) ".lock", 0);
    return true;
}

/* A reload has two generations of workers connected at once. */
static int connections_needed(const Settings *settings)
{
    int agents = postgres_wants_pooler(settings) ? POOLED_CONNECTIONS : settings->chat_workers + 1;
    return 2 * (agents + settings->desk_workers) + 30 +
           (settings->report_port ? REPORT_CONNECTIONS : 0);
}

Child *postgres_new(const State *state, const Settings *settings, GError **error)
{
    if (!postgres_exists(state) && !create_cluster(state, error))
        return NULL;

    g_autofree char *server = find_tool(state, "postgres", error);
    if (!server || !clear_remains(state, error))
        return NULL;

    g_autofree char *limit = g_strdup_printf("--max_connections=%d", connections_needed(settings));
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, server, "-D", CLUSTER, limit, NULL);
    g_strv_builder_addv(argv, (const char **)tuning);

    Child *child = database_child(state, "PostgreSQL", g_strv_builder_end(argv), error);
    if (child)
        child->stop_signal = SIGINT;
    return child;
}

static char *url_of(const char *sockets, const char *login, int port, const char *database)
{
    g_autofree char *host = g_uri_escape_string(sockets, NULL, false);
    return g_strdup_printf("postgresql://%s@%s:%d/%s", login, host, port, database);
}

char *postgres_url(const char *sockets, const char *login, int port)
{
    return url_of(sockets, login, port, "shopdesk");
}

/* No deadline: recovery after a crash takes as long as it takes. */
bool postgres_await(Child *postgres, const char *sockets, GError **error)
{
    g_autofree char *url = url_of(sockets, "shopdesk", POSTGRES_PORT, "postgres");
    g_autoptr(Db) db = db_new(url, "shopdesk-admin");
    g_autoptr(json_object) found = NULL;

    while (!(found = db_call(db, "select to_json(count(*)) from pg_database where datname = $1",
                             DB_ARGS("shopdesk"), NULL))) {
        if (!child_bide(postgres, error))
            return false;
    }
    return json_object_get_int(found) || db_script(db, "create database shopdesk", error);
}

Child *pgbouncer_new(const State *state, const Settings *settings, GError **error)
{
    g_autofree char *program = program_find("pgbouncer", error);
    g_autoptr(Child) child =
        program ? database_child(state, "pgbouncer", ARGV(program, HANDED_FIRST "/pgbouncer.ini"),
                                 error)
                : NULL;
    g_autofree char *ini = g_strdup_printf(
        "[databases]\n"
        "shopdesk = host=" HANDED_FIRST " port=%d user=shopdesk_agent\n"
        "[pgbouncer]\n"
        "unix_socket_dir = " HANDED_SECOND "\n"
        "listen_port = %d\n"
        "listen_backlog = 4096\n"
        "auth_type = any\n"
        "pool_mode = transaction\n"
        "default_pool_size = %d\n"
        "max_client_conn = %d\n"
        "server_login_retry = 0.05\n"
        "query_wait_timeout = 30\n"
        "log_connections = 0\n"
        "log_disconnections = 0\n"
        "log_stats = 0\n",
        POSTGRES_PORT, PGBOUNCER_PORT, POOLED_CONNECTIONS, 2 * settings->chat_workers + 10);

    if (!child || !state_write(state, "postgres/pgbouncer.ini", ini, child->account, error))
        return NULL;
    return g_steal_pointer(&child);
}

/*
 * pgbouncer asks the database for the one password at each login, so a new one holds at once. It
 * would also admit the login that asks, which therefore gets a password that nobody is told.
 */
Child *report_door_new(const State *state, const Settings *settings, GError **error)
{
    g_autofree char *program = program_find("pgbouncer", error);
    g_autoptr(Child) child = program
                                 ? database_child(state, "pgbouncer for REPORT_PORT",
                                                  ARGV(program, HANDED_FIRST "/reports.ini"), error)
                                 : NULL;
    g_autofree char *untold = secret_token(32);
    g_autofree char *users = g_strdup_printf("\"shopdesk\" \"%s\"\n", untold);
    g_autofree char *ini = g_strdup_printf(
        "[databases]\n"
        "shopdesk = host=" HANDED_FIRST " port=%d auth_user=shopdesk\n"
        "[pgbouncer]\n"
        "unix_socket_dir =\n"
        "listen_addr = %s\n"
        "listen_port = %d\n"
        "auth_type = scram-sha-256\n"
        "auth_file = " HANDED_FIRST "/reports.users\n"
        "auth_query = select usename, passwd from pg_shadow"
        " where usename = $1 and usename = 'shopdesk_report' and passwd is not null\n"
        "default_pool_size = %d\n"
        "ignore_startup_parameters = extra_float_digits\n"
        "log_stats = 0\n",
        POSTGRES_PORT, settings->report_host, settings->report_port, REPORT_CONNECTIONS);

    if (!child || !state_write(state, "postgres/reports.users", users, child->account, error) ||
        !state_write(state, "postgres/reports.ini", ini, child->account, error))
        return NULL;
    return g_steal_pointer(&child);
}
