/* shopdesk serve */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "agent/model/probe.h"
#include "agent/search/library.h"
#include "api/routes.h"
#include "base/log.h"
#include "cli/command.h"
#include "cli/jobs.h"
#include "db/migrate.h"
#include "server/listener.h"
#include "server/supervisor.h"
#include "server/worker.h"
#include "stack/child.h"
#include "text/tables.h"

/* In the environment, so that it outlasts a reload. */
#define OWN_SOCKETS "SHOPDESK_OWN_SOCKETS"

/* The desk has few workers, so they wait less long for a lock than a turn does. */
#define DESK_LOCK_WAIT_S 3

extern const struct command command_serve;

/* `argv` runs this command anew. A bad setting or binary is found while the old workers serve. */
static bool may_reload(void *argv)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    int status;

    g_strv_builder_addv(builder, argv);
    g_strv_builder_add(builder, "--check");

    g_auto(GStrv) check = g_strv_builder_end(builder);
    if (g_spawn_sync(NULL, check, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL, NULL,
                     &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return true;
    log_error("Not reloaded, and serving as before: %s.", error->message);
    return false;
}

static bool open_listeners(const Settings *settings, int *listeners, GError **error)
{
    if (listeners_inherit(listeners, POOL_COUNT))
        return true;

    g_setenv(OWN_SOCKETS, "1", true);
    listeners[POOL_DESK] = listener_open(settings->desk_listen, "DESK_LISTEN", error);
    if (listeners[POOL_DESK] < 0)
        return false;
    listeners[POOL_AGENT] = listener_open(settings->chat_listen, "CHAT_LISTEN", error);
    return listeners[POOL_AGENT] >= 0;
}

static void run_jobs(const struct site *site)
{
    jobs_run_until_stopped(site->pools[POOL_AGENT].services);
}

static bool supervise(const struct site *site, GError **error)
{
    g_auto(GStrv) argv = settings_command(site->settings, "serve");
    int listeners[POOL_COUNT];

    /* After a reload customers are already waiting. */
    if (!g_getenv(OWN_SOCKETS))
        model_greet(site->settings, site->pools[POOL_AGENT].db);
    db_disconnect(site->pools[POOL_AGENT].db);

    /* `up` hands over the program's folder where its real path is closed to this account. */
    if (g_str_has_prefix(program_invocation_name, HANDED)) {
        g_free(argv[0]);
        argv[0] = g_strdup(program_invocation_name);
    }
    if (!open_listeners(site->settings, listeners, error))
        return false;

    for (int pool = 0; pool < POOL_COUNT; pool++)
        db_disconnect(site->pools[pool].db);
    site->pools[POOL_AGENT].services->library->is_kept = true;
    if (site->pools[POOL_AGENT].services->no_encoder)
        log_info("%s", site->pools[POOL_AGENT].services->no_encoder);
    log_info("shopdesk " VERSION " serves up to %d turns at once.", site->settings->chat_workers);
    const struct supervision plan = {
        .site = site,
        .listeners = listeners,
        .owns_listeners = g_getenv(OWN_SOCKETS) != NULL,
        .run_jobs = run_jobs,
        .may_reload = may_reload,
        .data = argv,
    };
    text_build_tables();
    if (supervisor_run(&plan) == SUPERVISOR_STOPPED)
        return true;

    listeners_bequeath(listeners, POOL_COUNT);
    execv(argv[0], argv);
    return fail(error, ERROR_INTERNAL, "Cannot run %s: %s.", argv[0], g_strerror(errno));
}

static bool check_schema(const struct site *site, GError **error)
{
    return migrate_check(site->pools[POOL_DESK].db, site->schema_version, error) &&
           migrate_check(site->pools[POOL_AGENT].db, site->schema_version, error);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    gboolean only_check = false;
    const GOptionEntry options[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &only_check, "Only check that it could start", NULL},
        {0},
    };
    if (!command_options(&command_serve, options, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_serve, error);

    g_autoptr(Db) agent_db = db_new(settings->agent_database_url, "shopdesk-agent");
    g_autoptr(Db) desk_db = db_new(settings->desk_database_url, "shopdesk-desk");
    db_limit_waits(agent_db, AGENT_LOCK_WAIT_S);
    db_limit_waits(desk_db, DESK_LOCK_WAIT_S);

    g_autoptr(Services) agent = services_new(settings, agent_db, error);
    g_autofree char *schema_version = agent ? migrate_version(error) : NULL;
    if (!schema_version)
        return false;

    /* No process serves two requests at once, so the pools need differ only in their login. */
    Services desk = *agent;
    desk.db = desk_db;

    const struct site site = {
        .settings = settings,
        .routes = api_routes,
        .schema_version = schema_version,
        .pools = {[POOL_AGENT] = {agent_db, agent}, [POOL_DESK] = {desk_db, &desk}},
    };
    signal(SIGPIPE, SIG_IGN);
    if (!only_check && listener_is(STDIN_FILENO)) {
        worker_run(&(struct worker){.site = &site, .listener = STDIN_FILENO});
        return true;
    }
    return check_schema(&site, error) && (only_check || supervise(&site, error));
}

const struct command command_serve = {
    .name = "serve",
    .arguments = "[--check]",
    .about = "Run the FastCGI workers and the jobs; SIGHUP reloads",
    .run = run,
    .asks_models = true,
};
