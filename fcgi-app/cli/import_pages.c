#include "cli/import_pages.h"

#include <stdio.h>

#include "cli/indexing.h"
#include "shop/page_import.h"

static void hear(const char *source, const char *outcome, const GError *failure, void *counts)
{
    if (failure)
        fprintf(stderr, "%s: %s\n", source, failure->message);
    outcome = failure ? "failed" : outcome ?: "unchanged";
    json_set_int(counts, outcome, json_get_int(counts, outcome) + 1);
}

bool import_pages(const Settings *settings, char **places, bool dry_run, bool replace,
                  GError **error)
{
    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autoptr(Http) http = http_new();
    g_autoptr(json_object) counts = json_object_new_object(), sources = json_object_new_array();
    const struct page_import run = {{db, http, .hear = hear, .data = counts}, sources};
    int failures = 0;

    if (dry_run && !db_begin(db, error))
        return false;
    for (; *places; places++) {
        g_autoptr(GError) failure = NULL;
        if (!page_import(&run, *places, &failure)) {
            hear(*places, NULL, failure, counts);
            failures++;
        }
    }

    g_autoptr(json_object) end =
        db_call(db, "select admin.finish_pages($1)",
                DB_ARGS(replace && !failures ? json_dump(sources) : NULL), error);
    if (dry_run)
        db_rollback(db);
    if (!end)
        return false;
    printf("pages: %d added, %d updated, %d unchanged, %d removed, %d failed.%s\n",
           (int)json_get_int(counts, "added"), (int)json_get_int(counts, "updated"),
           (int)json_get_int(counts, "unchanged"), (int)json_get_int(end, "removed"),
           (int)json_get_int(counts, "failed"),
           dry_run ? " This was a dry run: nothing was saved." : "");
    if (!dry_run)
        indexing_await(db);
    return !failures || fail(error, ERROR_UNREADABLE, "Not everything could be imported.");
}
