/*
 * The `shopdesk serve` of `up`. Under root it runs as the account `shopdesk`, or else as nobody.
 * The program, the state and the models may all lie below a folder that this account may not enter,
 * so it is handed each as a descriptor.
 */
#pragma once

#include "base/settings.h"
#include "stack/state.h"

struct workers_plan {
    const Settings *settings;
    const State *state;
    const Child *nginx;
    char **environment;
    int agent_port; /* of the private database; 0 with one of the operator's own */
    bool keeps_root;
};

/* Not yet started. Its sockets are up's own, so requests wait in them while it is restarted. */
Child *workers_new(const struct workers_plan *plan, GError **error);

/* Renews their copy of the --config file, as a reload needs. */
bool workers_copy_settings(const Child *workers, const struct workers_plan *plan, GError **error);
