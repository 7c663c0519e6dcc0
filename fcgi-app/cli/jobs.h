/* The jobs process, which `serve` forks and `jobs` runs by itself. */
#pragma once

#include "base/settings.h"

/* Returns after SIGTERM or SIGINT. */
void jobs_run_until_stopped(const Settings *settings);
