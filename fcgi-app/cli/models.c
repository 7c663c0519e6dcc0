/* shopdesk models */
#include <stdio.h>

#include "agent/services.h"
#include "cli/command.h"
#include "jobs/model_files.h"

extern const struct command command_models;

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_models, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_models, error);
    if (!model_files_fetch(settings, error))
        return false;

    /* This tests the files, and encodes the planner's phrases so that no start waits for that. */
    g_autoptr(Services) services = services_new(settings, NULL, error);
    g_autofree char *folder = settings_cache(settings->models_dir, "models");

    if (!services)
        return false;
    if (!services->encoder && g_str_equal(settings->encoder, "on"))
        return fail(error, ERROR_UNREADABLE, "%s", services->no_encoder);
    printf("The encoder's files are in %s.\n", folder);
    return true;
}

const struct command command_models = {
    .name = "models",
    .about = "Download the files that searching by meaning needs, if they are missing",
    .run = run,
};
