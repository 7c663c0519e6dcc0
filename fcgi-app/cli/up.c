/* shopdesk up */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "agent/services.h"
#include "base/log.h"
#include "cli/command.h"
#include "cli/indexing.h"
#include "cli/user.h"
#include "jobs/model_files.h"
#include "stack/stack.h"

extern const struct command command_up;

static bool greet(const Stack *stack, const Settings *settings, GError **error)
{
    g_autoptr(Db) db = db_new(stack_database_url(stack), "shopdesk-admin");
    g_autofree char *env = g_build_filename(settings->state_dir, "env", NULL);
    g_autofree char *quoted_env = g_shell_quote(env);
    g_autofree char *link = NULL;
    if (!user_first_link(db, stack_url(stack), &link, error))
        return false;

    indexing_await(db);
    printf("\nshopdesk is up. Press Ctrl-C to stop it.\n\n  Chat     %s/\n", stack_url(stack));
    if (link)
        printf("  Console  %s\n           Open this one-time link to sign in as the owner.\n",
               link);
    else
        printf("  Console  %s/staff\n           To sign in without your password, run: "
               "%s --config %s user link\n",
               stack_url(stack), program_invocation_name, quoted_env);
    printf("  Answers  %s\n\n", settings->llm_base_url
                                    ? settings->llm_models[0]
                                    : "The built-in planner. For a model, set HF_TOKEN or "
                                      "LLM_BASE_URL.");
    if (stack_serves_as_root(stack))
        puts("The workers are running as root. Before this faces the internet, start it as an "
             "ordinary user.\n");
    fflush(stdout);
    return true;
}

/* Nothing is downloaded into a MODELS_DIR. Without the files the shop still runs. */
static void fetch_models(const Settings *settings)
{
    g_autoptr(GError) error = NULL;

    if (!g_str_equal(settings->encoder, "on") || settings->models_dir)
        return;
    if (!model_files_fetch(settings, &error)) {
        log_error("%s", error->message);
    } else if (geteuid() == 0) {
        /* Root's workers cannot keep the encoded phrases there, so each new shop would redo them.
         */
        Services *warmed = services_new(settings, NULL, NULL);

        g_clear_pointer(&warmed, services_free);
        malloc_trim(0);
    }
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_up, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_up, error);

    signal(SIGPIPE, SIG_IGN);
    fetch_models(settings);

    g_autoptr(Stack) stack = stack_start(settings, error);
    if (!stack || !greet(stack, settings, error))
        return false;
    stack_watch(stack);
    return true;
}

const struct command command_up = {
    .name = "up",
    .about = "Run a whole shop from STATE_DIR: PostgreSQL, nginx and the workers",
    .run = run,
    .asks_models = true,
};
