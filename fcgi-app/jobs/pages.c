#include "jobs/pages.h"

#include "base/log.h"
#include "shop/page_fetch.h"

#define NAP_US (100 * G_TIME_SPAN_MILLISECOND)
#define NAPS_BETWEEN_ROUNDS 10

struct page_refresher {
    struct page_fetch fetch;
    GThread *thread;
};

/* A page's own failure is recorded with it, for the owner to see, and is no error here. */
static bool refresh_due(const struct page_fetch *fetch, GError **error)
{
    for (;;) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_object) due =
            db_call(fetch->db, "select jobs.claim_page()", DB_NO_ARGS, error);

        if (!json_get(due, "source"))
            return due != NULL;
        page_fetch(fetch, json_get_text(due, "source"), &failure);
        if (!db_run(fetch->db, "select jobs.publish_pages()", DB_NO_ARGS, error))
            return false;
        if (failure && !error_is_refusal(failure))
            return fail(error, failure->code, "%s", failure->message);
    }
}

bool pages_refresh(const Settings *settings, GError **error)
{
    g_autoptr(Db) db = db_new(settings->jobs_database_url, "shopdesk-jobs");
    g_autoptr(Http) http = http_new();

    return refresh_due(&(struct page_fetch){db, http}, error);
}

static void *keep_refreshing(void *data)
{
    const struct page_fetch *fetch = data;

    for (bool was_well = true; !*fetch->stop;) {
        g_autoptr(GError) error = NULL;

        /* An outage is logged once. */
        if (!refresh_due(fetch, &error) && was_well && !*fetch->stop)
            log_error("pages: %s", error->message);
        was_well = !error;
        for (int naps = 0; naps < NAPS_BETWEEN_ROUNDS && !*fetch->stop; naps++)
            g_usleep(NAP_US);
    }
    return NULL;
}

PageRefresher *page_refresher_start(const Settings *settings, const volatile sig_atomic_t *stop)
{
    PageRefresher *self = g_new(PageRefresher, 1);

    self->fetch =
        (struct page_fetch){db_new(settings->jobs_database_url, "shopdesk-jobs"), http_new(), stop};
    self->thread = g_thread_new("pages", keep_refreshing, &self->fetch);
    return self;
}

void page_refresher_free(PageRefresher *refresher)
{
    g_thread_join(refresher->thread);
    db_free(refresher->fetch.db);
    http_free(refresher->fetch.http);
    g_free(refresher);
}
