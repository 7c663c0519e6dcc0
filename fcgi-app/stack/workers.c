#include "stack/workers.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/share.h"
#include "server/route.h"
#include "stack/nginx.h"
#include "stack/postgres.h"

static void set_variable(Child *serve, const char *name, const char *value)
{
    serve->env = g_environ_setenv(serve->env, name, value, true);
}

/* Returns the path at which the child finds `inside` it; NULL if there is no such folder. */
static char *hand_folder(Child *serve, int folder, const char *inside)
{
    if (folder < 0)
        return NULL;
    child_hand(serve, folder);
    return g_strdup_printf(HANDED "%d%s", 2 + serve->handed_count, inside);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void hand_as_variable(Child *serve, const char *name, const char *path)
{
    g_autofree char *handed = hand_folder(serve, open_folder(path), "");

    if (handed)
        set_variable(serve, name, handed);
}

static bool give_logins(Child *serve, const struct workers_plan *plan, GError **error)
{
    g_autofree char *sockets = hand_folder(serve, postgres_open_sockets(plan->state, error), "");
    if (!sockets)
        return false;

    g_autofree char *agent = postgres_url(sockets, "shopdesk_agent", plan->agent_port);
    g_autofree char *desk = postgres_url(sockets, "shopdesk_desk", POSTGRES_PORT);
    g_autofree char *jobs = postgres_url(sockets, "shopdesk_jobs", POSTGRES_PORT);

    set_variable(serve, "AGENT_DATABASE_URL", agent);
    set_variable(serve, "DESK_DATABASE_URL", desk);
    set_variable(serve, "JOBS_DATABASE_URL", jobs);
    return true;
}

bool workers_copy_settings(const Child *workers, const struct workers_plan *plan, GError **error)
{
    const char *config = plan->settings->config_path;
    g_autofree char *text = NULL;

    return !config || workers->account.uid == geteuid() ||
           (g_file_get_contents(config, &text, NULL, error) &&
            state_write(plan->state, "workers/given/settings", text, workers->account, error));
}

/* The command line is the program, perhaps --config and its file, and `serve`. */
static void hand_program(Child *serve)
{
    g_autofree char *folder = g_path_get_dirname(serve->argv[0]);
    g_autofree char *share = share_path("");
    char *program = hand_folder(serve, open_folder(folder), strrchr(serve->argv[0], '/'));

    if (program) {
        g_free(serve->argv[0]);
        serve->argv[0] = program;
    }
    hand_as_variable(serve, SHARE_VARIABLE, share);
}

/* The models are shared by all of a user's shops. Other cached files, the index among them, are
 * not. */
static bool give_folders(Child *serve, const struct workers_plan *plan, GError **error)
{
    g_autofree char *models = settings_cache(plan->settings->models_dir, "models");
    g_autofree char *home = hand_folder(
        serve, state_folder_for_workers(plan->state, "home", serve->account, error), "");
    if (!home)
        return false;

    hand_as_variable(serve, "MODELS_DIR", models);
    if (plan->settings->index_dir)
        hand_as_variable(serve, "INDEX_DIR", plan->settings->index_dir);
    set_variable(serve, "XDG_CACHE_HOME", home);
    if (serve->account.uid != geteuid()) {
        set_variable(serve, "HOME", home);
        set_variable(serve, "TMPDIR", home);
    }
    return true;
}

static bool hand_settings(Child *serve, const struct workers_plan *plan, GError **error)
{
    const struct account root = {geteuid(), getegid()};
    char *copy = hand_folder(serve, state_folder_for_workers(plan->state, "given", root, error),
                             "/settings");
    if (!copy)
        return false;

    g_free(serve->argv[2]);
    serve->argv[2] = copy;
    return workers_copy_settings(serve, plan, error);
}

Child *workers_new(const struct workers_plan *plan, GError **error)
{
    const char *const pools[POOL_COUNT] = {[POOL_DESK] = "desk", [POOL_AGENT] = "agent"};
    g_autoptr(Child) serve = child_new("shopdesk serve", settings_command(plan->settings, "serve"));

    for (int pool = 0; pool < POOL_COUNT; pool++) {
        int listener = nginx_open_upstream(plan->nginx, pools[pool], error);
        if (listener < 0)
            return NULL;
        child_hand(serve, listener);
    }
    serve->env = g_environ_setenv(g_strdupv(plan->environment), "LISTEN_FDS", "2", true);
    if (geteuid() == 0 && !plan->keeps_root) {
        serve->account = account_for("shopdesk");
        hand_program(serve);
        if (plan->settings->config_path && !hand_settings(serve, plan, error))
            return NULL;
    }
    if (!give_folders(serve, plan, error) || (plan->agent_port && !give_logins(serve, plan, error)))
        return NULL;
    return g_steal_pointer(&serve);
}
