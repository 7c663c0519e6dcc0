#include "stack/stack.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/address.h"
#include "base/log.h"
#include "base/signals.h"
#include "clients/http.h"
#include "db/migrate.h"
#include "server/listener.h"
#include "stack/nginx.h"
#include "stack/postgres.h"
#include "stack/workers.h"

#define MOST_OPEN_FILES 16384
#define START_PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define RESTART_MS 500
#define TURN_PATIENCE_MS 6000
#define STOP_PATIENCE_MS 20000
#define FLUSH_MS 300
#define PORT_ATTEMPTS 10
#define PORT_RETRY_US (30 * G_TIME_SPAN_MILLISECOND)

/* In the order of starting. The first four are absent with a database of the operator's own. */
enum part {
    POSTGRES,
    FIRST_SYNC,
    REPORT_DOOR,
    PGBOUNCER,
    SERVE,
    NGINX,
    PART_COUNT,
};

struct stack {
    const Settings *settings;
    State *state;
    int signals;
    char *local_url;
    char *sockets; /* of the private database */
    char *database_url;
    struct workers_plan workers;
    Child *parts[PART_COUNT];
};

/* nginx and pgbouncer need a descriptor or two for each worker. */
static void raise_file_limit(void)
{
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, MOST_OPEN_FILES));
    setrlimit(RLIMIT_NOFILE, &files);
}

/* The servers of an `up` that was just killed may need a moment to go. */
static bool check_port(const char *host, int port, const char *setting, GError **error)
{
    g_autofree char *address = address_join(host, port);

    for (int attempt = 1; attempt <= PORT_ATTEMPTS; attempt++) {
        int probe = listener_open(address, setting, attempt == PORT_ATTEMPTS ? error : NULL);
        if (probe >= 0)
            return close(probe) == 0;
        g_usleep(PORT_RETRY_US);
    }
    return false;
}

static bool start_part(Stack *stack, enum part part, Child *child, GError **error)
{
    stack->parts[part] = child;
    return child && child_start(child, error);
}

static bool await_pooler(Stack *stack, GError **error)
{
    g_autofree char *sockets = g_strdup_printf(HANDED "%d", stack->parts[PGBOUNCER]->handed[1]);
    g_autofree char *url = postgres_url(sockets, "shopdesk_agent", PGBOUNCER_PORT);
    g_autoptr(Db) db = db_new(url, "shopdesk-agent");

    while (!db_run(db, "select", DB_NO_ARGS, NULL)) {
        if (!child_is_running(stack->parts[POSTGRES], error) ||
            !child_bide(stack->parts[PGBOUNCER], error))
            return false;
    }
    return true;
}

static bool migrate_database(const Stack *stack, GError **error)
{
    g_autoptr(Db) db = db_new(stack->database_url, "shopdesk-admin");
    g_autofree char *agent_url = stack->sockets
                                     ? postgres_url(stack->sockets, "shopdesk_agent", POSTGRES_PORT)
                                     : g_strdup(stack->settings->agent_database_url);

    return migrate(db, agent_url, stack->settings->up_demo, error);
}

static bool start_database(Stack *stack, GError **error)
{
    const Settings *settings = stack->settings;
    if (!(stack->sockets = state_socket_folder(stack->state, "postgres", error)))
        return false;

    /* STATE_DIR/env names the private database, and may well be the file given to --config. */
    stack->database_url = postgres_url(stack->sockets, "shopdesk", POSTGRES_PORT);
    if (settings->database_url && !g_str_equal(settings->database_url, stack->database_url)) {
        g_clear_pointer(&stack->sockets, g_free);
        g_free(stack->database_url);
        stack->database_url = g_strdup(settings->database_url);
        return migrate_database(stack, error);
    }

    if (settings->report_port && !check_port(settings->report_host, settings->report_port,
                                             "REPORT_HOST or REPORT_PORT", error))
        return false;

    bool is_new = !postgres_exists(stack->state);
    if (!start_part(stack, POSTGRES, postgres_new(stack->state, settings, error), error) ||
        (is_new && !start_part(stack, FIRST_SYNC, postgres_sync_new(stack->state, error), error)) ||
        !postgres_await(stack->parts[POSTGRES], stack->sockets, error) ||
        !migrate_database(stack, error))
        return false;
    if (settings->report_port &&
        !start_part(stack, REPORT_DOOR, report_door_new(stack->state, settings, error), error))
        return false;
    return !postgres_wants_pooler(settings) ||
           (start_part(stack, PGBOUNCER, pgbouncer_new(stack->state, settings, error), error) &&
            await_pooler(stack, error));
}

/* A new cluster's sync overlaps the rest of the start, but ends before the first request.
 */
static bool await_first_sync(Stack *stack, GError **error)
{
    g_autoptr(Child) sync = g_steal_pointer(&stack->parts[FIRST_SYNC]);
    return !sync || child_finish(sync, error);
}

static char *quote_if_needed(const char *text)
{
    bool plain = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=?@_")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

static char *mail_login_line(const char *sockets)
{
    g_autofree char *url = postgres_url(sockets, "shopdesk_mail", POSTGRES_PORT);
    g_autofree char *quoted = quote_if_needed(url);

    return g_strdup_printf("MAIL_DATABASE_URL=%s\n", quoted);
}

/* For `shopdesk --config`, psql and a shell. */
static bool write_env(const Stack *stack, GError **error)
{
    const Settings *settings = stack->settings;
    g_autofree char *url = quote_if_needed(stack->database_url);
    g_autofree char *door = stack->parts[REPORT_DOOR]
                                ? g_strdup_printf("REPORT_HOST=%s\nREPORT_PORT=%d\n",
                                                  settings->report_host, settings->report_port)
                                : NULL;
    g_autofree char *mail = stack->sockets ? mail_login_line(stack->sockets) : NULL;
    g_autofree char *text = g_strdup_printf("DATABASE_URL=%s\n%sHOST=%s\nPORT=%d\n%s", url,
                                            mail ?: "", settings->host, settings->port, door ?: "");

    return state_write(stack->state, "env", text, (struct account){geteuid(), getegid()}, error);
}

static bool start_workers(Stack *stack, GError **error)
{
    int agent_port = stack->parts[PGBOUNCER] ? PGBOUNCER_PORT : POSTGRES_PORT;

    stack->workers.settings = stack->settings;
    stack->workers.state = stack->state;
    stack->workers.nginx = stack->parts[NGINX];
    stack->workers.agent_port = stack->sockets ? agent_port : 0;
    return start_part(stack, SERVE, workers_new(&stack->workers, error), error);
}

static bool await_health(Stack *stack, GError **error)
{
    g_autofree char *url = g_strconcat(stack->local_url, "/api/health", NULL);
    g_autoptr(Http) http = http_new();
    gint64 deadline = g_get_monotonic_time() + START_PATIENCE_US;

    /* An http_proxy could not reach this host. The workers keep the environment as it was. */
    g_setenv("no_proxy", "*", true);
    while (g_get_monotonic_time() < deadline) {
        g_autoptr(HttpResponse) reply =
            http_send(http, &(struct http_request){.url = url, .timeout_ms = 1000}, NULL);
        if (reply && reply->status == 200)
            return !stack->parts[REPORT_DOOR] || child_is_running(stack->parts[REPORT_DOOR], error);
        if (!child_is_running(stack->parts[NGINX], error) ||
            !child_bide(stack->parts[SERVE], error))
            return false;
    }
    return fail(error, ERROR_UNAVAILABLE, "%s does not answer. See the log above.", url);
}

static bool start_serving(Stack *stack, GError **error)
{
    return start_workers(stack, error) && await_first_sync(stack, error) &&
           (stack->parts[NGINX]->pid || child_start(stack->parts[NGINX], error)) &&
           await_health(stack, error);
}

/* Some set-ups serve root alone: a checkout under a strict umask, or a login by ~/.pgpass. */
static bool serve_as_whoever_can(Stack *stack, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (start_serving(stack, &failure))
        return true;

    const Child *serve = stack->parts[SERVE];
    if (!serve || serve->pid || serve->account.uid == geteuid()) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    log_error("The workers cannot run as an ordinary user, so root is tried: %s", failure->message);
    g_clear_pointer(&stack->parts[SERVE], child_free);
    stack->workers.keeps_root = true;
    return start_serving(stack, error);
}

Stack *stack_start(const Settings *settings, GError **error)
{
    g_autoptr(Stack) stack = g_new0(Stack, 1);

    stack->settings = settings;
    stack->workers.environment = g_get_environ();
    stack->signals = signals_open(SIGNALS(SIGTERM, SIGINT, SIGHUP, SIGCHLD));
    stack->local_url = address_local_url(settings);
    raise_file_limit();

    bool started = (stack->state = state_open(settings->state_dir, error)) &&
                   check_port(settings->host, settings->port, "HOST or PORT", error) &&
                   (stack->parts[NGINX] = nginx_new(stack->state, settings, error)) &&
                   start_database(stack, error) && write_env(stack, error) &&
                   serve_as_whoever_can(stack, error);
    return started ? g_steal_pointer(&stack) : NULL;
}

/* Returns whether the part is still down. */
static bool revive(Child *child)
{
    g_autoptr(GError) error = NULL;

    if (!child || child_is_running(child, &error))
        return false;
    if (error)
        log_error("Restarting: %s", error->message);
    else if (g_get_monotonic_time() - child->started >= RESTART_MS * G_TIME_SPAN_MILLISECOND)
        return !child_start(child, NULL);
    return true;
}

static void reload(const Stack *stack)
{
    g_autoptr(GError) error = NULL;

    if (workers_copy_settings(stack->parts[SERVE], &stack->workers, &error))
        child_signal(stack->parts[SERVE], SIGHUP);
    else
        log_error("Not reloaded, and serving as before: %s", error->message);
}

void stack_watch(Stack *stack)
{
    bool has_terminal = isatty(STDIN_FILENO);

    for (int number = 0; number != SIGTERM && number != SIGINT;) {
        bool any_down = false;

        for (enum part part = 0; part < PART_COUNT; part++) {
            bool is_down = revive(stack->parts[part]);
            /* pgbouncer would keep its clients waiting, where they should hear at once. */
            if (is_down && part == POSTGRES)
                child_signal(stack->parts[PGBOUNCER], SIGKILL);
            any_down |= is_down;
        }
        number = signals_next(stack->signals, any_down ? RESTART_MS : -1);
        if (number == SIGHUP && has_terminal && !isatty(STDIN_FILENO))
            return;
        if (number == SIGHUP)
            reload(stack);
    }
}

/* nginx stops listening first, and relays the turns in hand until the workers have stored them. */
void stack_free(Stack *stack)
{
    child_signal(stack->parts[NGINX], SIGQUIT);
    child_stop(stack->parts[SERVE], TURN_PATIENCE_MS);
    child_await(stack->parts[NGINX], FLUSH_MS);
    for (int part = PART_COUNT - 1; part >= 0; part--) {
        child_stop(stack->parts[part], STOP_PATIENCE_MS);
        g_clear_pointer(&stack->parts[part], child_free);
    }
    g_clear_pointer(&stack->state, state_free);
    close(stack->signals);
    g_strfreev(stack->workers.environment);
    g_free(stack->database_url);
    g_free(stack->sockets);
    g_free(stack->local_url);
    g_free(stack);
}

bool stack_serves_as_root(const Stack *stack)
{
    return stack->parts[SERVE]->account.uid == 0;
}

const char *stack_url(const Stack *stack)
{
    return stack->settings->public_url ? stack->settings->public_url : stack->local_url;
}

const char *stack_database_url(const Stack *stack)
{
    return stack->database_url;
}
