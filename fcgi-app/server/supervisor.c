#include "server/supervisor.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/signals.h"
#include "server/worker.h"

#define TICK_MS 1000
#define STOP_MARGIN_S 10

struct crew {
    Scoreboard *board;
    pid_t *pids; /* by seat; 0 where empty */
};

struct supervisor {
    const struct supervision *plan;
    struct crew crews[POOL_COUNT];
    pid_t jobs;
    gint64 jobs_started;
    int signals, doorbell;
};

/* Like fork(). The child bears a name that ps and top show, and does not outlive its parent. */
static pid_t fork_child(const struct supervisor *self, const char *name)
{
    pid_t parent = getpid(), pid = fork();

    if (pid < 0)
        log_error("Cannot start %s: %s.", name, g_strerror(errno));
    if (pid != 0)
        return pid;

    close(self->signals);
    prctl(PR_SET_NAME, name);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(0);
    return 0;
}

G_NORETURN static void be_worker(const struct supervisor *self, enum pool pool, int seat)
{
    struct site site = *self->plan->site;

    for (enum pool other = 0; other < POOL_COUNT; other++) {
        site.pools[other].board = self->crews[other].board;
        if (other != pool) {
            site.pools[other].db = NULL;
            close(self->plan->listeners[other]);
        }
    }
    worker_run(&(struct worker){.site = &site,
                                .listener = self->plan->listeners[pool],
                                .board = self->crews[pool].board,
                                .seat = seat,
                                .doorbell = self->doorbell});
    exit(0);
}

static void fill_pool(struct supervisor *self, enum pool pool)
{
    struct crew *crew = &self->crews[pool];

    for (int seat = 0, wanted = scoreboard_shortfall(crew->board); wanted > 0; seat++) {
        if (crew->pids[seat])
            continue;

        scoreboard_set(crew->board, seat, SEAT_IDLE);
        pid_t pid = fork_child(self, pool == POOL_AGENT ? "shopdesk-agent" : "shopdesk-desk");
        if (pid == 0)
            be_worker(self, pool, seat);
        if (pid < 0) {
            scoreboard_set(crew->board, seat, SEAT_EMPTY);
            return;
        }
        crew->pids[seat] = pid;
        wanted--;
    }
}

/* At most once a tick, lest a job that crashes it do so in a tight loop. */
static void start_jobs(struct supervisor *self)
{
    gint64 now = g_get_monotonic_time();
    if (self->jobs > 0 || now - self->jobs_started < TICK_MS * G_TIME_SPAN_MILLISECOND)
        return;

    self->jobs_started = now;
    self->jobs = fork_child(self, "shopdesk-jobs");
    if (self->jobs == 0) {
        for (int pool = 0; pool < POOL_COUNT; pool++)
            close(self->plan->listeners[pool]);
        self->plan->run_jobs(self->plan->site);
        exit(0);
    }
}

/* A child from before a reload has no seat. */
static void vacate(struct supervisor *self, pid_t pid)
{
    if (pid == self->jobs)
        self->jobs = 0;
    for (struct crew *crew = self->crews; crew < self->crews + POOL_COUNT; crew++) {
        for (int seat = 0; seat < scoreboard_seats(crew->board); seat++) {
            if (crew->pids[seat] == pid) {
                crew->pids[seat] = 0;
                scoreboard_set(crew->board, seat, SEAT_EMPTY);
            }
        }
    }
}

/* Returns whether any child is left. */
static bool reap(struct supervisor *self)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        g_autoptr(GError) error = NULL;
        if (!g_spawn_check_wait_status(status, &error))
            log_error("Lost process %d: %s.", pid, error->message);
        vacate(self, pid);
    }
    return pid == 0;
}

static void signal_children(const struct supervisor *self, int number)
{
    if (self->jobs > 0)
        kill(self->jobs, number);
    for (const struct crew *crew = self->crews; crew < self->crews + POOL_COUNT; crew++) {
        for (int seat = 0; seat < scoreboard_seats(crew->board); seat++) {
            if (crew->pids[seat])
                kill(crew->pids[seat], number);
        }
    }
}

static void await_children(struct supervisor *self)
{
    int patience_s = self->plan->site->settings->turn_timeout_s + STOP_MARGIN_S;
    gint64 deadline = g_get_monotonic_time() + patience_s * G_TIME_SPAN_SECOND;

    /* Busy workers keep the sockets open, yet nginx should turn to another host at once. */
    for (int pool = 0; self->plan->owns_listeners && pool < POOL_COUNT; pool++)
        shutdown(self->plan->listeners[pool], SHUT_RDWR);
    while (reap(self) && g_get_monotonic_time() < deadline)
        signals_next(self->signals, TICK_MS);
    signal_children(self, SIGKILL);
}

/* Sleeps until a signal, the doorbell or the tick. Returns the signal, if any. */
static int doze(const struct supervisor *self)
{
    struct pollfd sources[] = {{self->signals, POLLIN}, {self->doorbell, POLLIN}};
    eventfd_t rings;

    poll(sources, G_N_ELEMENTS(sources), TICK_MS);
    eventfd_read(self->doorbell, &rings);
    return sources[0].revents ? signals_next(self->signals, 0) : 0;
}

/*
 * Start-up leaves the heap full of holes. A worker allocating in them would copy a shared page for
 * a few bytes each, a megabyte in all, so they are filled with a chain of the smallest blocks.
 */
static void **plug_heap(void)
{
    struct mallinfo2 heap = mallinfo2();
    void **chain = NULL;

    for (size_t plugged = 0; plugged < heap.fordblks - heap.keepcost; plugged += 4 * sizeof chain) {
        void **plug = g_malloc(sizeof chain);
        *plug = chain;
        chain = plug;
    }
    return chain;
}

static void unplug_heap(void **chain)
{
    for (void **next; chain; chain = next) {
        next = *chain;
        g_free(chain);
    }
}

static enum supervisor_end supervise(struct supervisor *self)
{
    for (;;) {
        reap(self);
        for (enum pool pool = 0; pool < POOL_COUNT; pool++)
            fill_pool(self, pool);
        start_jobs(self);

        int number = doze(self);
        if (number == SIGTERM || number == SIGINT)
            return SUPERVISOR_STOPPED;
        if (number == SIGHUP && self->plan->may_reload(self->plan->data))
            return SUPERVISOR_RELOAD;
    }
}

static struct crew crew_new(int limit, bool sheds)
{
    Scoreboard *board = scoreboard_new(limit, sheds);
    return (struct crew){board, g_new0(pid_t, scoreboard_seats(board))};
}

enum supervisor_end supervisor_run(const struct supervision *plan)
{
    const Settings *settings = plan->site->settings;
    struct supervisor self = {
        .plan = plan,
        .crews = {[POOL_AGENT] = crew_new(settings->chat_workers, true),
                  [POOL_DESK] = crew_new(settings->desk_workers, false)},
        .signals = signals_open(SIGNALS(SIGTERM, SIGINT, SIGHUP, SIGCHLD)),
        .doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
    };

    void **plugs = plug_heap();
    enum supervisor_end end = supervise(&self);
    unplug_heap(plugs);
    signal_children(&self, SIGTERM);
    if (end == SUPERVISOR_STOPPED)
        await_children(&self);

    for (int pool = 0; pool < POOL_COUNT; pool++) {
        scoreboard_free(self.crews[pool].board);
        g_free(self.crews[pool].pids);
    }
    close(self.signals);
    close(self.doorbell);
    return end;
}
