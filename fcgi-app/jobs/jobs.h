/* Work that no request waits for: the timers and the outbox. Any number of hosts may run it. */
#pragma once

#include <signal.h>

#include "base/settings.h"

/* Does everything that is due, then returns. */
bool jobs_run_once(const Settings *settings, GError **error);

/* Does so continually, logging failures, until a signal handler sets `*stop`. */
void jobs_run(const Settings *settings, const volatile sig_atomic_t *stop);
