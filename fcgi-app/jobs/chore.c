#include "jobs/chore.h"

#include "base/log.h"

#define NAP (G_TIME_SPAN_SECOND / 10)
#define NAPS_BETWEEN_ROUNDS 10

static Chore *chore_new(const struct chore_kind *kind, const Services *host)
{
    const Settings *settings = host->settings;
    Chore *chore = g_new(Chore, 1);
    Db *db = kind->is_desks ? db_new(settings->desk_database_url, "shopdesk-desk")
                            : db_new(settings->jobs_database_url, "shopdesk-jobs");

    *chore = (Chore){settings, db, http_new(), .host = host, .kind = kind};
    return chore;
}

bool chore_goes_on(const Chore *chore)
{
    return !chore->stop || !*chore->stop;
}

static void *keep_at_it(void *data)
{
    Chore *chore = data;
    bool was_well = true;

    while (chore_goes_on(chore)) {
        g_autoptr(GError) error = NULL;

        if (!chore->kind->round(chore, &error) && was_well && chore_goes_on(chore))
            log_error("%s: %s", chore->kind->name, error->message);
        was_well = !error;
        for (int naps = 0; naps < NAPS_BETWEEN_ROUNDS && chore_goes_on(chore); naps++)
            g_usleep(NAP);
    }
    return NULL;
}

Chore *chore_start(const struct chore_kind *kind, const Services *host,
                   const volatile sig_atomic_t *stop)
{
    Chore *chore = chore_new(kind, host);

    chore->stop = stop;
    chore->thread = g_thread_new(kind->name, keep_at_it, chore);
    return chore;
}

void chore_free(Chore *chore)
{
    if (chore->thread)
        g_thread_join(chore->thread);
    if (chore->kept)
        chore->kept_free(chore->kept);
    db_free(chore->db);
    http_free(chore->http);
    g_free(chore);
}

bool chore_run_once(const struct chore_kind *kind, const Services *host, GError **error)
{
    g_autoptr(Chore) chore = chore_new(kind, host);

    return kind->round(chore, error);
}
