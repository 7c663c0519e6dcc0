/* A worker: accepts FastCGI requests and serves them, one at a time. */
#pragma once

#include "server/dispatch.h"
#include "server/scoreboard.h"

struct worker {
    const struct site *site;
    int listener;

    /* Without a board the worker stands alone, under another program's management. */
    Scoreboard *board;
    int seat;
    int doorbell; /* an eventfd that asks the supervisor for more workers */
};

/* Returns when told to stop, never in the middle of a request, or when no longer needed. */
void worker_run(const struct worker *worker);
