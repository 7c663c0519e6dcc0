#include "base/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_MEMORY ((rlim_t)1536 << 20)
/* For a function, on top of what the worker has mapped. ASan keeps freed blocks for a while. */
#ifdef __SANITIZE_ADDRESS__
#define MAX_MORE_MEMORY ((rlim_t)768 << 20)
#else
#define MAX_MORE_MEMORY ((rlim_t)384 << 20)
#endif
#define MAX_OUTPUT ((rlim_t)64 << 20)
#define NOT_FOUND 127

static rlim_t mapped_bytes(void)
{
    g_autofree char *pages = NULL;

    g_file_get_contents("/proc/self/statm", &pages, NULL, NULL);
    return g_ascii_strtoull(pages ?: "0", NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* The alarm outlives exec, so the child ends in time even if its worker has died. */
G_GNUC_NORETURN static void become(const struct confined *child, GBytes *input, int in, int out)
{
    /* Tesseract's threads cost more than they save, and there are other workers to serve. */
    static char *const environment[] = {"OMP_THREAD_LIMIT=1", "LC_ALL=C.UTF-8", NULL};
    sigset_t none;

    /* First, since the path may lead through a descriptor that is about to be closed. */
    if (child->folder && chdir(child->folder) != 0)
        _exit(1);
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);

    signal(SIGALRM, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(MAX((child->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC, 0) + 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_OUTPUT, MAX_OUTPUT});

    rlim_t memory = child->function ? mapped_bytes() + MAX_MORE_MEMORY : MAX_MEMORY;
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    if (child->function)
        _exit(!(child->function(input) && fflush(stdout) == 0));
    execvpe(child->argv[0], (char *const *)child->argv, environment);
    _exit(NOT_FOUND);
}

static bool check_end(const struct confined *child, int status, GError **error)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail(error, ERROR_UNREADABLE, "Reading the file took too long.");
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND && child->argv)
        return fail(error, ERROR_UNREADABLE, "The server lacks the program %s.", child->argv[0]);
    return status == 0 ||
           fail(error, ERROR_UNREADABLE,
                "The file cannot be read: it is damaged, cut short, locked or too large.");
}

/* Files in memory need no pumping as pipes do, and can seek, as a PDF reader must. */
static GBytes *run_between(const struct confined *child, GBytes *input, int in, int out,
                           GError **error)
{
    size_t size;
    const void *bytes = g_bytes_get_data(input, &size);
    int status = 0;
    pid_t pid = -1;

    fflush(stdout);
    if (in < 0 || out < 0 || pwrite(in, bytes, size, 0) != (ssize_t)size || (pid = fork()) < 0)
        return fail(error, ERROR_UNAVAILABLE, "Cannot start a process: %s.", g_strerror(errno));
    if (pid == 0)
        become(child, input, in, out);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!check_end(child, status, error))
        return NULL;

    g_autoptr(GMappedFile) output = g_mapped_file_new_from_fd(out, FALSE, error);

    return output ? g_mapped_file_get_bytes(output) : NULL;
}

GBytes *confine_run(const struct confined *child, GBytes *input, GError **error)
{
    int in = memfd_create("input", MFD_CLOEXEC), out = memfd_create("output", MFD_CLOEXEC);
    GBytes *output = run_between(child, input, in, out, error);

    close(in);
    close(out);
    return output;
}

char *confine_text(const char *const *argv, GBytes *input, gint64 deadline, GError **error)
{
    g_autoptr(GBytes) output =
        confine_run(&(struct confined){argv, .deadline = deadline}, input, error);

    if (!output)
        return NULL;
    return g_utf8_make_valid(g_bytes_get_data(output, NULL) ?: "", g_bytes_get_size(output));
}
