/* The encoder, and the indexes that the jobs process keeps. */
#include <errno.h>
#include <unistd.h>

#include "agent/services.h"
#include "doctor/visit.h"

static void check_encoder(struct visit *visit)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Services) services = services_new(visit->settings, NULL, &error);
    g_autofree char *folder = settings_cache(visit->settings->models_dir, "models");

    if (!services)
        visit_report(visit, FAULT, "search", "%s", error->message);
    else if (services->no_encoder)
        visit_report(visit, NOTE, "search", "%s", services->no_encoder);
    else
        visit_report(visit, SOUND, "search",
                     "Questions are matched by meaning, with the files in %s.", folder);
}

/* Creates nothing: the service could not write in a folder that root had made. */
static bool check_index_folder(struct visit *visit)
{
    g_autofree char *folder = settings_cache(visit->settings->index_dir, "index");
    g_autofree char *nearest = g_strdup(folder);

    while (access(nearest, F_OK) != 0 && errno == ENOENT) {
        char *parent = g_path_get_dirname(nearest);

        g_free(nearest);
        nearest = parent;
    }

    g_autofree char *inside = g_build_filename(nearest, ".", NULL);
    bool is_writable = access(inside, W_OK | X_OK) == 0;

    if (!is_writable)
        visit_report(visit, FAULT, "index", "Cannot write in %s: %s. Mend that, or set INDEX_DIR.",
                     folder, g_strerror(errno));
    return is_writable;
}

static void report_progress(struct visit *visit, json_object *progress)
{
    int units = (int)json_get_int(progress, "units");
    int unencoded = (int)json_get_int(progress, "unencoded");

    if (!json_get_bool(progress, "is_read"))
        visit_report(
            visit, NOTE, "index", "The latest changes are not in it yet. %s",
            json_get_bool(progress, "is_running")
                ? "If that lasts, the service may be unable to write in INDEX_DIR: see its log."
                : "The jobs process, which keeps it, is not running.");
    else if (unencoded > 0)
        visit_report(visit, NOTE, "index",
                     "%d of %d sentences have been read for their meaning. The rest are found by "
                     "their words meanwhile.",
                     units - unencoded, units);
    else
        visit_report(visit, SOUND, "index", "It is up to date, with %d sentences.", units);
}

void check_search(struct visit *visit)
{
    g_autoptr(json_object) progress =
        db_call(visit->db, "select common.search_progress()", DB_NO_ARGS, NULL);

    check_encoder(visit);
    /* Without INDEX_DIR the service's folder is unknown. A current index shows that it works. */
    if ((visit->settings->index_dir || !json_get_bool(progress, "is_read")) &&
        !check_index_folder(visit))
        return;
    if (progress)
        report_progress(visit, progress);
}
