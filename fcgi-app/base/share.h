/* The files that ship with the program: sql/, static/, nginx/ and data/. */
#pragma once

#include <glib.h>

/* Sets their folder, for a process that has no permission to reach it by the binary's path. */
#define SHARE_VARIABLE "SHOPDESK_SHARE"

/* The absolute path of one of them, in the installed copy or the checkout that holds the binary. */
char *share_path(const char *relative);

/* The text of one of them. */
char *share_read(const char *relative, GError **error);
