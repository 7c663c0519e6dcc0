/* The jobs process, which `serve` forks and `jobs` runs by itself. */
#pragma once

#include "agent/services.h"

/* Returns after SIGTERM or SIGINT. */
void jobs_run_until_stopped(Services *services);
