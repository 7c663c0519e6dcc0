/* Signals as events to read from a descriptor, so that none interrupts running work. */
#pragma once

#include <stdbool.h>

/* Blocks the zero-terminated signals and returns a descriptor that is readable when one is due. */
int signals_open(const int *numbers);
#define SIGNALS(...) ((const int[]){__VA_ARGS__, 0})

/* The next signal, or 0 if none comes in time. A negative time is for ever. */
int signals_next(int descriptor, int timeout_ms);

/* Whether a blocked SIGINT or SIGTERM awaits. */
bool signals_say_stop(void);

void signals_unblock_all(void);
