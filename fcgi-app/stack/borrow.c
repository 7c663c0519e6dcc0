#include "stack/borrow.h"

#include <stdlib.h>

#include "db/db.h"
#include "db/url.h"
#include "stack/postgres.h"

#define STOP_PATIENCE_MS 20000

/* The STATE_DIR whose cluster the settings mean; NULL for a database of the operator's own. */
static char *private_folder(const Settings *settings)
{
    g_autofree char *host = db_url_part(settings->database_url, "host");
    g_autofree char *sockets = settings->database_url
                                   ? (host && *host == '/' ? realpath(host, NULL) : NULL)
                                   : g_build_filename(settings->state_dir, "postgres", NULL);
    g_autofree char *cluster = sockets ? g_build_filename(sockets, "data", NULL) : NULL;

    if (!cluster || !g_str_has_suffix(sockets, "/postgres") ||
        !g_file_test(cluster, G_FILE_TEST_IS_DIR))
        return NULL;
    return g_path_get_dirname(sockets);
}

static bool start_server(Borrowed *self, const Settings *settings, const char *folder,
                         GError **error)
{
    g_autofree char *sockets = NULL;

    return (self->state = state_open(folder, error)) &&
           (sockets = state_socket_folder(self->state, "postgres", error)) &&
           (self->postgres = postgres_new(self->state, settings, error)) &&
           child_start(self->postgres, error) && postgres_await(self->postgres, sockets, error);
}

static bool answers(const char *url, GError **error)
{
    g_autoptr(Db) db = db_new(url, "shopdesk-admin");
    return db_run(db, "select", DB_NO_ARGS, error);
}

Borrowed *borrow_database(const Settings *settings, GError **error)
{
    g_autoptr(Borrowed) self = g_new0(Borrowed, 1);
    g_autofree char *folder = private_folder(settings);

    self->url = g_strdup(settings->database_url);
    if (folder && !self->url) {
        g_autofree char *path = g_canonicalize_filename(folder, NULL);
        g_autofree char *sockets = state_socket_folder(&(State){path}, "postgres", error);
        if (!sockets)
            return NULL;
        self->url = postgres_url(sockets, "shopdesk", POSTGRES_PORT);
    }
    if (folder && !answers(self->url, NULL) && !start_server(self, settings, folder, error))
        return NULL;
    return answers(self->url, error) ? g_steal_pointer(&self) : NULL;
}

void borrowed_free(Borrowed *self)
{
    child_stop(self->postgres, STOP_PATIENCE_MS);
    g_clear_pointer(&self->postgres, child_free);
    g_clear_pointer(&self->state, state_free);
    g_free(self->url);
    g_free(self);
}
