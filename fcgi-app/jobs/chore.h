/* Background work that waits on the network, in a thread of its own so that it holds up no other.
 */
#pragma once

#include <signal.h>

#include "agent/services.h"

typedef struct chore {
    const Settings *settings;
    Db *db; /* the chore's own, with the jobs login unless it is the desk's */
    Http *http;
    const volatile sig_atomic_t *stop; /* NULL when there is only one round */
    void *kept;                        /* whatever the chore wants to keep between rounds */
    GDestroyNotify kept_free;
    const Services *host; /* the process's, of which only the encoder may be used */
    bool has_begun;       /* for the chore to set, once it has done what it does only once */

    /* For chore.c alone. */
    const struct chore_kind *kind;
    GThread *thread;
} Chore;

struct chore_kind {
    const char *name;
    /* Does what is due. A failure is logged once, until a round goes well again. */
    bool (*round)(Chore *chore, GError **error);
    bool is_desks; /* it imports or moves stock, which only the desk's login may */
};

/* Runs a round every second or so, until `*stop`. */
Chore *chore_start(const struct chore_kind *kind, const Services *host,
                   const volatile sig_atomic_t *stop);

/* Waits for the thread. */
void chore_free(Chore *chore);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chore, chore_free)

/* One round, in this thread. */
bool chore_run_once(const struct chore_kind *kind, const Services *host, GError **error);

/* For a long round to ask now and then. */
bool chore_goes_on(const Chore *chore);
