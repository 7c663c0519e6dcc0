/* The shop's database for one command, even while the `shopdesk up` that it belongs to is stopped.
 */
#pragma once

#include "base/settings.h"
#include "stack/state.h"

typedef struct borrowed {
    char *url;
    State *state; /* these two only if the server was started for the purpose */
    Child *postgres;
} Borrowed;

/* DATABASE_URL, or with none the private database in STATE_DIR. It answers when this returns. */
Borrowed *borrow_database(const Settings *settings, GError **error);
void borrowed_free(Borrowed *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Borrowed, borrowed_free)
