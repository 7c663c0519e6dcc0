#include "jobs/jobs.h"

#include "base/log.h"
#include "db/db.h"
#include "jobs/drafts.h"
#include "jobs/mailbox.h"
#include "jobs/outbox.h"
#include "jobs/pages.h"
#include "jobs/sync.h"

#define POLL_MS 500
#define TIMER_GAP_US (2 * G_USEC_PER_SEC)

/* Each timer has a transaction of its own, so one that fails stops no other. */
static bool run_timers(Db *db, GError **error)
{
    g_autoptr(json_object) timers = db_call(db, "select jobs.timers()", DB_NO_ARGS, error);
    JSON_FOREACH (timer, timers) {
        const char *name = json_object_get_string(timer);
        g_autoptr(GError) failure = NULL;

        if (!db_run(db, "select jobs.run_timer($1)", DB_ARGS(name), &failure))
            log_error("timer %s: %s", name, failure->message);
    }
    return timers != NULL;
}

bool jobs_run_once(const Services *services, GError **error)
{
    const Settings *settings = services->settings;
    g_autoptr(Db) db = db_new(settings->jobs_database_url, "shopdesk-jobs");
    g_autoptr(Courier) courier = outbox_courier_new(db);

    if (!outbox_announce(settings, db, error) || !run_timers(db, error) ||
        !chore_run_once(&mailbox_chore, services, error) ||
        !chore_run_once(&drafts_chore, services, error))
        return false;
    while (outbox_send_due(settings, db, courier, error)) {
        if (courier_is_idle(courier))
            return chore_run_once(&pages_chore, services, error) &&
                   chore_run_once(&sync_chore, services, error);
        courier_work(courier, POLL_MS);
    }
    return false;
}

void jobs_run(const Services *services, const volatile sig_atomic_t *stop)
{
    const Settings *settings = services->settings;
    g_autoptr(Db) db = db_new(settings->jobs_database_url, "shopdesk-jobs");
    g_autoptr(Courier) courier = outbox_courier_new(db);
    G_GNUC_UNUSED g_autoptr(Chore) pages = chore_start(&pages_chore, services, stop);
    G_GNUC_UNUSED g_autoptr(Chore) mailbox = chore_start(&mailbox_chore, services, stop);
    G_GNUC_UNUSED g_autoptr(Chore) sync = chore_start(&sync_chore, services, stop);
    G_GNUC_UNUSED g_autoptr(Chore) drafts = chore_start(&drafts_chore, services, stop);
    bool was_well = true;

    for (gint64 timers_due = 0; !*stop; courier_work(courier, POLL_MS)) {
        g_autoptr(GError) error = NULL;

        if (g_get_monotonic_time() >= timers_due && outbox_announce(settings, db, &error) &&
            run_timers(db, &error))
            timers_due = g_get_monotonic_time() + TIMER_GAP_US;
        if (!error)
            outbox_send_due(settings, db, courier, &error);
        /* An outage is logged once, not twice a second. */
        if (error && was_well)
            log_error("jobs: %s", error->message);
        was_well = !error;
    }

    /* What is under way is seen through, lest it be sent twice. */
    while (!courier_is_idle(courier))
        courier_work(courier, POLL_MS);
}
