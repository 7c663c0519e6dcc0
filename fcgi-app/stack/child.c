#include "stack/child.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/signals.h"

#define NOBODY 65534
#define POLL_MS 10

struct account account_for(const char *name)
{
    if (geteuid() != 0)
        return (struct account){geteuid(), getegid()};

    const struct passwd *entry = getpwnam(name);
    return entry ? (struct account){entry->pw_uid, entry->pw_gid}
                 : (struct account){NOBODY, NOBODY};
}

Child *child_new(const char *name, char **argv)
{
    Child *child = g_new(Child, 1);
    *child = (Child){name, argv, .account = {geteuid(), getegid()}, .stop_signal = SIGTERM};
    return child;
}

void child_free(Child *child)
{
    for (int i = 0; i < child->handed_count; i++)
        close(child->handed[i]);
    g_strfreev(child->argv);
    g_strfreev(child->env);
    g_free(child->log_path);
    g_free(child);
}

void child_hand(Child *child, int descriptor)
{
    g_assert(child->handed_count < MOST_HANDED);
    child->handed[child->handed_count++] = descriptor;
}

/* Runs between fork and exec. A change of user would clear the death signal, so that comes last. */
static void prepare(void *data)
{
    const Child *child = data;
    const struct account *account = &child->account;

    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    signals_unblock_all();
    if (account->uid != geteuid() &&
        (setgroups(0, NULL) < 0 || setgid(account->gid) < 0 || setuid(account->uid) < 0))
        _exit(1);
    prctl(PR_SET_PDEATHSIG, child->stop_signal);
}

bool child_start(Child *child, GError **error)
{
    const int targets[MOST_HANDED] = {3, 4, 5, 6, 7, 8, 9, 10, 11};
    const char *directory = child->account.uid == geteuid() ? NULL : "/";
    int log = child->log_path
                  ? open(child->log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)
                  : -1;

    child->started = g_get_monotonic_time();
    bool started = g_spawn_async_with_pipes_and_fds(
        directory, (const char *const *)child->argv, (const char *const *)child->env,
        G_SPAWN_DO_NOT_REAP_CHILD, prepare, child, -1, log, log, child->handed, targets,
        child->handed_count, &child->pid, NULL, NULL, NULL, error);
    if (log >= 0)
        close(log);
    return started;
}

/* Whatever the child leaves in its group goes too: nginx's workers would keep the port. */
static bool reap(Child *child, int flags, int *status)
{
    if (waitpid(child->pid, status, flags) == 0)
        return false;
    kill(-child->pid, SIGKILL);
    child->pid = 0;
    return true;
}

static bool fail_ended(const Child *child, int status, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE, "%s ended with %s %d.%s%s", child->name,
                WIFSIGNALED(status) ? "signal" : "status",
                WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                child->log_path ? " See " : "", child->log_path ? child->log_path : "");
}

bool child_is_running(Child *child, GError **error)
{
    int status = 0;
    return child->pid && (!reap(child, WNOHANG, &status) || fail_ended(child, status, error));
}

bool child_bide(Child *child, GError **error)
{
    g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    if (signals_say_stop())
        return fail(error, ERROR_UNAVAILABLE, "Stopped while waiting for %s.", child->name);
    return child_is_running(child, error);
}

bool child_finish(Child *child, GError **error)
{
    int status = 0;

    reap(child, 0, &status);
    return status == 0 || fail_ended(child, status, error);
}

void child_signal(const Child *child, int number)
{
    if (child && child->pid)
        kill(child->pid, number);
}

bool child_await(Child *child, int patience_ms)
{
    gint64 deadline = g_get_monotonic_time() + patience_ms * G_TIME_SPAN_MILLISECOND;

    while (child && child_is_running(child, NULL)) {
        if (g_get_monotonic_time() > deadline)
            return false;
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    }
    return true;
}

void child_stop(Child *child, int patience_ms)
{
    if (!child)
        return;

    child_signal(child, child->stop_signal);
    if (!child_await(child, patience_ms)) {
        child_signal(child, SIGKILL);
        reap(child, 0, NULL);
    }
}

char *program_find(const char *name, GError **error)
{
    const char *const folders[] = {"", "/usr/sbin/", "/usr/local/sbin/"};

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *candidate = g_strconcat(folders[i], name, NULL);
        char *path = g_find_program_in_path(candidate);
        if (path)
            return path;
    }
    return fail(error, ERROR_UNAVAILABLE, "%s is not installed. Install the package of that name.",
                name);
}
