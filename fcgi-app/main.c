/* shopdesk [--config FILE] COMMAND: reads the settings and runs one command from cli/. */
#include <locale.h>
#include <sodium.h>
#include <stdio.h>
#include <sysexits.h>

#include "agent/model/choice.h"
#include "cli/command.h"

#define ENTRY(symbol) extern const struct command symbol;
#include "commands.list"
#undef ENTRY

static const struct command *const commands[] = {
#define ENTRY(symbol) &(symbol),
#include "commands.list"
    NULL,
};

static char *describe_commands(void)
{
    GString *text = g_string_new("A support agent and stock back office for a small shop.\n\n"
                                 "Commands:");
    for (const struct command *const *command = commands; *command; command++)
        g_string_append_printf(text, "\n  %-13s %s", (*command)->name, (*command)->about);
    return g_string_free(text, false);
}

static const struct command *find_command(const char *name, GError **error)
{
    for (const struct command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
    }
    return fail(error, ERROR_INVALID, "There is no command '%s'. Try: shopdesk --help", name);
}

static bool run(int argc, char **argv, GError **error)
{
    g_autofree char *config = NULL;
    gboolean version = false;
    const GOptionEntry options[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config, "Read KEY=value settings", "FILE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    g_autofree char *summary = describe_commands();
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND");

    g_option_context_set_summary(context, summary);
    g_option_context_set_strict_posix(context, true);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (version)
        return puts("shopdesk " VERSION) != EOF;
    if (argc < 2)
        return fail(error, ERROR_INVALID, "Name a command. Try: shopdesk --help");
    if (sodium_init() < 0)
        return fail(error, ERROR_INTERNAL, "libsodium found no source of randomness.");

    const struct command *command = find_command(argv[1], error);
    g_autoptr(Settings) settings = command ? settings_load(config, error) : NULL;
    if (settings && command->asks_models)
        model_choose(settings);
    return settings && command->run(settings, argc - 1, argv + 1, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    /* Arguments and messages are UTF-8 under any locale, cron's empty one included. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (run(argc, argv, &error))
        return 0;
    if (error)
        fprintf(stderr, "shopdesk: %s\n", error->message);
    /* A mail server keeps a message and tries again only on this code. */
    return g_error_matches(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE) ? EX_TEMPFAIL : 1;
}
