/* Everything that a shop needs on one host, run by one process: database, workers and nginx. */
#pragma once

#include "base/settings.h"

typedef struct stack Stack;

/* Returns once the shop answers. What has been started is stopped on failure, and when freed. */
Stack *stack_start(const Settings *settings, GError **error);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

/* Restarts what dies and passes on SIGHUP, until SIGINT, SIGTERM or the terminal closes. */
void stack_watch(Stack *stack);

/* Where a browser finds the shop, with no trailing slash. */
const char *stack_url(const Stack *stack);

/* The database, under the login that owns it. */
const char *stack_database_url(const Stack *stack);

/* Whether the workers are root, as they are only where no ordinary user could do their work. */
bool stack_serves_as_root(const Stack *stack);
