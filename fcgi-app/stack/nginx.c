#include "stack/nginx.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/address.h"
#include "base/share.h"
#include "server/listener.h"

#define TURNS_PER_PROCESS 512
#define IDLE_CONNECTIONS 4096
#define SITE_CONNECTION_LIMIT 100 /* as in site.conf */
#define LEAST_REQUESTS_PER_S 30

/* Takes over `value`. */
static void fill(GString *conf, const char *placeholder, char *value)
{
    g_string_replace(conf, placeholder, value, 0);
    g_free(value);
}

static void fill_capacity(GString *conf, const Settings *settings)
{
    struct rlimit files;
    int processes =
        MIN(1 + settings->chat_workers / TURNS_PER_PROCESS, (int)g_get_num_processors());

    /* A turn takes two connections: the browser's and the worker's. */
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t connections = MIN((rlim_t)2 * settings->chat_workers + IDLE_CONNECTIONS, files.rlim_cur);
    fill(conf, "@PROCESSES@", g_strdup_printf("%d", processes));
    fill(conf, "@CONNECTIONS@", g_strdup_printf("%d", (int)connections));
}

/* nginx counts no request whose key is empty. A high turn limit raises its limits too. */
static void fill_client_limits(GString *conf, const Settings *settings)
{
    const char *client = "$shopdesk_client", *nobody = "\"\"";
    int turns = settings->rate_limit_per_minute;
    GString *proxies = g_string_new(NULL);

    fill(conf, "@REQUESTS_KEY@", g_strdup(turns ? client : nobody));
    fill(conf, "@RATE@", g_strdup_printf("%d", MAX(LEAST_REQUESTS_PER_S, turns)));
    fill(conf, "@CONNECTIONS_KEY@",
         g_strdup(turns && turns < SITE_CONNECTION_LIMIT ? client : nobody));
    for (char **proxy = settings->trusted_proxies; *proxy; proxy++)
        g_string_append_printf(proxies, "set_real_ip_from %s; ", *proxy);
    fill(conf, "@PROXIES@", g_string_free(proxies, false));
}

static char *user_directive(struct account workers)
{
    const struct passwd *user = getpwuid(workers.uid);
    const struct group *group = getgrgid(workers.gid);

    return geteuid() == 0 && user && group
               ? g_strdup_printf("user %s %s;", user->pw_name, group->gr_name)
               : g_strdup("");
}

static char *compose(const Settings *settings, struct account workers, GError **error)
{
    g_autofree char *template = share_read("nginx/up.conf", error);
    if (!template)
        return NULL;

    GString *conf = g_string_new(template);
    fill(conf, "@USER@", user_directive(workers));
    fill(conf, "@DIR@", g_strdup(HANDED_FIRST));
    fill(conf, "@STATIC@", g_strdup(HANDED_SECOND));
    fill(conf, "@LISTEN@", address_join(settings->host, settings->port));
    fill_capacity(conf, settings);
    fill_client_limits(conf, settings);
    return g_string_free(conf, false);
}

/* Files checked out under a strict umask can be served only by their owner. */
static struct account account_to_read(const char *folder)
{
    struct stat status;
    bool public = stat(folder, &status) == 0 && status.st_mode & S_IXOTH;

    return account_for(public ? "www-data" : "root");
}

Child *nginx_new(const State *state, const Settings *settings, GError **error)
{
    g_autofree char *program = program_find("nginx", error);
    if (!program)
        return NULL;

    g_autofree char *pages = share_path("static");
    g_autofree char *snippets = share_path("nginx/shopdesk");
    g_autoptr(Child) child =
        child_new("nginx", ARGV(program, "-e", "stderr", "-p", (HANDED_FIRST), "-c", "nginx.conf"));
    struct account workers = account_to_read(pages);
    int folder =
        state_folder(state, "nginx", (struct account){geteuid(), workers.gid}, 0710, error);
    if (folder < 0)
        return NULL;

    child->env = ARGV("LC_ALL=C");
    child_hand(child, folder);
    child_hand(child, open(pages, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    unlinkat(folder, "shopdesk", 0);
    if (child->handed[1] < 0 || symlinkat(snippets, folder, "shopdesk") < 0)
        return fail(error, ERROR_INTERNAL, "Cannot serve %s: %s.", pages, g_strerror(errno));

    g_autofree char *conf = compose(settings, workers, error);
    return conf && state_write(state, "nginx/nginx.conf", conf, child->account, error)
               ? g_steal_pointer(&child)
               : NULL;
}

int nginx_open_upstream(const Child *nginx, const char *pool, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s.sock", nginx->handed[0], pool);

    /* Workers of an `up` that was killed may still be finishing their turns on the old one. */
    unlink(path);
    return listener_open(path, "STATE_DIR", error);
}
