#include "jobs/pages.h"

#include "shop/page_fetch.h"

/* A page's own failure is recorded with it, for the owner to see, and is no error here. */
static bool refresh_due(Chore *chore, GError **error)
{
    const struct page_fetch fetch = {chore->db, chore->http, chore->stop};

    while (chore_goes_on(chore)) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_object) due =
            db_call(chore->db, "select jobs.claim_page()", DB_NO_ARGS, error);

        if (!json_get(due, "source"))
            return due != NULL;
        page_fetch(&fetch, json_get_text(due, "source"), &failure);
        if (!db_run(chore->db, "select jobs.publish_pages()", DB_NO_ARGS, error))
            return false;
        if (failure && !error_is_refusal(failure))
            return fail(error, failure->code, "%s", failure->message);
    }
    return true;
}

const struct chore_kind pages_chore = {"pages", refresh_due};
