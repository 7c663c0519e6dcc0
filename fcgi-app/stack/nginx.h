/* The private nginx, in STATE_DIR/nginx, serving the same site as in production. */
#pragma once

#include "base/settings.h"
#include "stack/state.h"

/* Writes the configuration and returns the server, not yet started. */
Child *nginx_new(const State *state, const Settings *settings, GError **error);

/* Opens the socket at which that nginx looks for a pool, "agent" or "desk". */
int nginx_open_upstream(const Child *nginx, const char *pool, GError **error);
