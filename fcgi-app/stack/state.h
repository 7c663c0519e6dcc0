/* STATE_DIR: the data, sockets and generated settings of one `shopdesk up`. */
#pragma once

#include "stack/child.h"

typedef struct state {
    char *path; /* absolute */
    int lock;
} State;

/* Makes the directory if need be, and fails if another `up` is using it. */
State *state_open(const char *path, GError **error);
void state_free(State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)

char *state_path(const State *state, const char *relative);

/* Opens a folder, made if need be, and gives it this owner and mode. Returns -1 on failure. */
int state_folder(const State *state, const char *relative, struct account owner, mode_t mode,
                 GError **error);

/*
 * Opens a folder in STATE_DIR/workers, which only up's own user may enter. So it is closed to every
 * process but those that are handed it, whatever account they share with others.
 */
int state_folder_for_workers(const State *state, const char *name, struct account owner,
                             GError **error);

/* Replaces a file with one that only its owner may read. */
bool state_write(const State *state, const char *relative, const char *text, struct account owner,
                 GError **error);

/* A lasting name for a folder that is fit for a socket's address: its own, or a link in /tmp. */
char *state_socket_folder(const State *state, const char *relative, GError **error);
