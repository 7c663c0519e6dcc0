/* Keeping the shop and its platform in step, and applying the webhooks that had to wait. */
#pragma once

#include "jobs/chore.h"

/* Does what is due, unless another process is at it. */
extern const struct chore_kind sync_chore;

/*
 * For chore_run_once(): carries out what is owed to the platform and pulls from it, after any sync
 * that is under way. Without a connection it fails with ERROR_NOT_FOUND.
 */
extern const struct chore_kind sync_now_chore;
