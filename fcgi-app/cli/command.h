/* A subcommand of the program. Defining one in cli/ adds it to the table in main.c. */
#pragma once

#include "base/settings.h"

struct command {
    const char *name;
    const char *arguments; /* for --help, e.g. "TEXT [--model ID]" */
    const char *about;
    /* argv[0] is the command's name. main() prints the error and sets the exit code. */
    bool (*run)(const Settings *settings, int argc, char **argv, GError **error);
    bool asks_models; /* main() first chooses one, if the settings name none */
};

/* Takes a command's own options out of argv, and answers its --help. */
bool command_options(const struct command *command, const GOptionEntry *options, int *argc,
                     char ***argv, GError **error);

/* Fails with the command's usage line. */
bool command_misused(const struct command *command, GError **error);
