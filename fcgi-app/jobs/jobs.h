/* Work that no request waits for: the timers and the outbox. Any number of hosts may run it. */
#pragma once

#include <signal.h>

#include "agent/services.h"

/* Does everything that is due, then returns. */
bool jobs_run_once(const Services *services, GError **error);

/* Does so continually, logging failures, until a signal handler sets `*stop`. */
void jobs_run(const Services *services, const volatile sig_atomic_t *stop);
