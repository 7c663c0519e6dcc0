#include "cli/command.h"

bool command_options(const struct command *command, const GOptionEntry *options, int *argc,
                     char ***argv, GError **error)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);

    g_option_context_set_summary(context, command->about);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    return g_option_context_parse(context, argc, argv, error);
}

bool command_misused(const struct command *command, GError **error)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, NULL);
    return fail(error, ERROR_INVALID, "Usage: shopdesk %s", usage);
}
