/*
 * Idempotency-Key: a staff write that repeats its key gets the first reply and does nothing twice.
 *
 * The handler runs inside one transaction, which also stores its reply, so there is never a write
 * without that record. A repeat that arrives meanwhile waits for the outcome. A refusal is not
 * stored: it changed nothing, so its repeat is judged afresh.
 */
#pragma once

#include "server/route.h"

/* Runs the route's handler, at most once if the request has a key. Returns as the handler does. */
json_object *once_handle(struct request *req, GError **error);
