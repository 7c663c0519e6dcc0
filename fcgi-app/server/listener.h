/* Listening sockets: opened here, or handed over by whoever started the program. */
#pragma once

#include "base/error.h"

/* Where socket activation puts the first socket; the others follow. */
#define FIRST_PASSED_SOCKET 3

/*
 * Listens on a path (anything with a slash) or on HOST:PORT. A path's socket is open to all who
 * can enter its directory. Returns -1 with an error that names `setting`.
 */
int listener_open(const char *address, const char *setting, GError **error);

bool listener_is(int descriptor);

/* Takes over `count` sockets if LISTEN_FDS announces them, as systemd does. */
bool listeners_inherit(int *sockets, int count);

/* Arranges the same for the program that this process is about to exec. */
void listeners_bequeath(const int *sockets, int count);
