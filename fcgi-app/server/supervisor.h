/* Keeps two pools of workers and a jobs process running, each pool as large as demand asks. */
#pragma once

#include "server/dispatch.h"

struct supervision {
    const struct site *site; /* with every pool filled in; a worker sees only its own */
    const int *listeners;    /* one a pool */
    bool owns_listeners;     /* if not, they are left listening for a successor */
    void (*run_jobs)(const struct site *site);
    /* Asked on SIGHUP, while the workers still serve. */
    bool (*may_reload)(void *data);
    void *data;
};

enum supervisor_end {
    SUPERVISOR_STOPPED, /* after SIGTERM or SIGINT; every child has ended */
    SUPERVISOR_RELOAD,  /* the children are finishing their requests, and the caller should exec */
};

enum supervisor_end supervisor_run(const struct supervision *plan);
