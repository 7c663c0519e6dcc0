/* A temporary file that has no name, so that it goes when it is closed or the process dies. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef FILE Spool;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, fclose)

/* In TMPDIR, which tmpfile() would ignore. */
Spool *spool_new(GError **error);
bool spool_write(Spool *spool, const void *bytes, size_t length, GError **error);
