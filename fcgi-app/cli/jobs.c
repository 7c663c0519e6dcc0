/* shopdesk jobs */
#include "cli/jobs.h"

#include "base/signals.h"
#include "cli/command.h"
#include "jobs/indexer.h"
#include "jobs/jobs.h"

extern const struct command command_jobs;

/* All that a signal handler may touch. */
static volatile sig_atomic_t jobs_must_stop;

static void stop_jobs(int number G_GNUC_UNUSED)
{
    jobs_must_stop = true;
}

void jobs_run_until_stopped(Services *services)
{
    const struct sigaction action = {.sa_handler = stop_jobs, .sa_flags = SA_RESTART};

    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    signal(SIGHUP, SIG_IGN);
    signals_unblock_all();

    G_GNUC_UNUSED g_autoptr(Indexer) indexer =
        indexer_start(services->settings, services->encoder, &jobs_must_stop);

    jobs_run(services, &jobs_must_stop);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    gboolean once = false;
    const GOptionEntry options[] = {
        {"once", 0, 0, G_OPTION_ARG_NONE, &once, "Do what is due and exit, as from cron", NULL},
        {0},
    };
    if (!command_options(&command_jobs, options, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_jobs, error);

    signal(SIGPIPE, SIG_IGN);

    g_autoptr(Services) services = services_new(settings, NULL, error);
    if (!services)
        return false;
    if (once)
        return jobs_run_once(services, error) &&
               indexer_run_once(settings, services->encoder, error);
    jobs_run_until_stopped(services);
    return true;
}

const struct command command_jobs = {
    .name = "jobs",
    .arguments = "[--once]",
    .about = "Send mail and webhooks and run the timers, where `serve` does not",
    .run = run,
};
