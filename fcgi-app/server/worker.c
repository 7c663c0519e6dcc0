#include "server/worker.h"

#include <errno.h>
#include <fcgiapp.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "base/signals.h"
#include "db/migrate.h"

#define IDLE_MS 10000
#define STALL_S 30

enum event {
    EVENT_CONNECTION,
    EVENT_STOP,
    EVENT_IDLE,
};

static void take_state(const struct worker *worker, enum seat_state state)
{
    if (worker->board)
        scoreboard_set(worker->board, worker->seat, state);
}

/* A supervisor checks the schema before it forks. A lone worker may outlive a migration unseen. */
static bool knows_schema(const struct site *site)
{
    g_autoptr(GError) error = NULL;

    if (!migrate_check(site->pools[POOL_DESK].db, site->schema_version, &error))
        log_error("%s", error->message);
    return !error;
}

static bool admit(const struct worker *worker)
{
    if (!worker->board)
        return knows_schema(worker->site);

    bool admitted = scoreboard_admit(worker->board, worker->seat, worker->listener);
    if (scoreboard_shortfall(worker->board))
        eventfd_write(worker->doorbell, 1);
    return admitted;
}

static void turn_away(const struct worker *worker, FCGX_Request *fcgi)
{
    FCGX_FPrintF(fcgi->out,
                 "Status: 503\r\n"
                 "Content-Type: application/json\r\n"
                 "Cache-Control: no-store\r\n"
                 "Retry-After: 2\r\n\r\n"
                 "{\"error\":\"%s Try again in a moment.\"}",
                 worker->board ? "The assistant is busy with other customers."
                               : "The database is down or being upgraded.");
}

/*
 * libfcgi's own accept() cannot be left safely: a signal that ends it may also drop a connection
 * just made. So we accept, and hand it the socket as if it were a kept-alive connection.
 */
static bool read_request(FCGX_Request *fcgi, int connection)
{
    const struct timeval stall = {.tv_sec = STALL_S};

    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &stall, sizeof stall);
    FCGX_InitRequest(fcgi, -1, 0);
    fcgi->ipcFd = connection;
    fcgi->keepConnection = true;

    bool whole = FCGX_Accept_r(fcgi) == 0;
    fcgi->keepConnection = false;
    return whole;
}

/* libfcgi waits for the server to hang up, lest unread input reset the connection. Often none is.
 */
static void finish_request(FCGX_Request *fcgi)
{
    fcgi->keepConnection = fcgi->in->isClosed;
    FCGX_Finish_r(fcgi);
    if (fcgi->ipcFd >= 0)
        close(fcgi->ipcFd);
}

static void serve_connection(const struct worker *worker)
{
    FCGX_Request fcgi;
    int connection = accept4(worker->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return;

    bool admitted = admit(worker);
    if (read_request(&fcgi, connection)) {
        if (admitted)
            dispatch(worker->site, &fcgi);
        else
            turn_away(worker, &fcgi);
        /* The place is free before the client sees the end, and so before it can ask again. */
        take_state(worker, SEAT_ASIDE);
        finish_request(&fcgi);
    }
    take_state(worker, SEAT_IDLE);
}

/* A connection wakes only the oldest idle worker: its caches stay warm and the rest fall idle. */
static int watch(int listener, int signals)
{
    int events = epoll_create1(EPOLL_CLOEXEC);

    fcntl(listener, F_SETFL, O_NONBLOCK);
    epoll_ctl(events, EPOLL_CTL_ADD, listener,
              &(struct epoll_event){EPOLLIN | EPOLLEXCLUSIVE, {.u32 = EVENT_CONNECTION}});
    epoll_ctl(events, EPOLL_CTL_ADD, signals, &(struct epoll_event){EPOLLIN, {.u32 = EVENT_STOP}});
    return events;
}

static enum event next_event(int events)
{
    struct epoll_event event = {.data.u32 = EVENT_IDLE};

    TEMP_FAILURE_RETRY(epoll_wait(events, &event, 1, IDLE_MS));
    return event.data.u32;
}

/* Hosts that manage workers themselves tend to ration connections too. */
static void hang_up(const struct site *site)
{
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        if (site->pools[pool].db)
            db_disconnect(site->pools[pool].db);
    }
}

void worker_run(const struct worker *worker)
{
    /* Apache's mod_fastcgi says stop with SIGUSR1. */
    int signals = signals_open(SIGNALS(SIGTERM, SIGINT, SIGUSR1));
    int events = watch(worker->listener, signals);

    FCGX_Init();
    for (enum event event; (event = next_event(events)) != EVENT_STOP;) {
        if (event == EVENT_CONNECTION)
            serve_connection(worker);
        else if (!worker->board)
            hang_up(worker->site);
        else if (scoreboard_retire(worker->board, worker->seat))
            break;
    }
    close(events);
    close(signals);
    hang_up(worker->site);
}
