/* Work on a stranger's file, in a process of its own with limits on time, memory and output. */
#pragma once

#include "base/error.h"

/* Either a program, started without a shell or the worker's environment, or a function. */
struct confined {
    const char *const *argv;
    bool (*function)(GBytes *input); /* writes to stdout */
    gint64 deadline;                 /* by g_get_monotonic_time() */
    const char *folder;              /* to work in; may be NULL */
};

/* Gives `input` as standard input and returns standard output. Any failure is ERROR_UNREADABLE. */
GBytes *confine_run(const struct confined *child, GBytes *input, GError **error);

/* The same for a program whose output is text, made valid UTF-8. */
char *confine_text(const char *const *argv, GBytes *input, gint64 deadline, GError **error);
