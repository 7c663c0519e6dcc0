#include "eval/scratch.h"

#include <ftw.h>
#include <stdio.h>

#include "db/migrate.h"
#include "stack/postgres.h"

#define STOP_PATIENCE_MS 5000
#define MOST_OPEN_FOLDERS 16

struct scratch {
    char *folder;
    State *state;
    Child *postgres;
    Db *owner, *agent;
    char *owner_url, *jobs_url, *index_dir;
};

static Db *connect_as(const char *sockets, const char *login, const char *name)
{
    g_autofree char *url = postgres_url(sockets, login, POSTGRES_PORT);

    return db_new(url, name);
}

Scratch *scratch_new(Settings *settings, bool with_demo, GError **error)
{
    g_autoptr(Scratch) scratch = g_new0(Scratch, 1);

    if (!(scratch->folder = g_dir_make_tmp("shopdesk-eval-XXXXXX", error)) ||
        !(scratch->state = state_open(scratch->folder, error)))
        return NULL;

    g_autofree char *sockets = state_socket_folder(scratch->state, "postgres", error);

    if (!sockets || !(scratch->postgres = postgres_new(scratch->state, settings, error)) ||
        !child_start(scratch->postgres, error) ||
        !postgres_await(scratch->postgres, sockets, error)) {
        g_prefix_error(error, "The evaluation needs a PostgreSQL of its own, on this host. ");
        return NULL;
    }
    scratch->owner = connect_as(sockets, "shopdesk", "shopdesk-admin");
    scratch->agent = connect_as(sockets, "shopdesk_agent", "shopdesk-agent");
    settings->database_url = scratch->owner_url = postgres_url(sockets, "shopdesk", POSTGRES_PORT);
    settings->jobs_database_url = scratch->jobs_url =
        postgres_url(sockets, "shopdesk_jobs", POSTGRES_PORT);
    settings->index_dir = scratch->index_dir = g_build_filename(scratch->folder, "index", NULL);
    return migrate(scratch->owner, NULL, with_demo, error) ? g_steal_pointer(&scratch) : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void scratch_free(Scratch *scratch)
{
    g_clear_pointer(&scratch->agent, db_free);
    g_clear_pointer(&scratch->owner, db_free);
    child_stop(scratch->postgres, STOP_PATIENCE_MS);
    g_clear_pointer(&scratch->postgres, child_free);
    g_clear_pointer(&scratch->state, state_free);
    if (scratch->folder)
        nftw(scratch->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(scratch->owner_url);
    g_free(scratch->jobs_url);
    g_free(scratch->index_dir);
    g_free(scratch->folder);
    g_free(scratch);
}

Db *scratch_owner(const Scratch *scratch)
{
    return scratch->owner;
}

Db *scratch_agent(const Scratch *scratch)
{
    return scratch->agent;
}
