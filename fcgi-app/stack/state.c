#include "stack/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define LONGEST_SOCKET_NAME sizeof "/.s.PGSQL.5432"

static void *fail_on(const char *path, GError **error)
{
    return fail(error, ERROR_INVALID, "Cannot use %s: %s. Mend that, or change STATE_DIR.", path,
                g_strerror(errno));
}

State *state_open(const char *path, GError **error)
{
    g_autoptr(State) state = g_new(State, 1);

    *state = (State){g_canonicalize_filename(path, NULL), -1};
    if (g_mkdir_with_parents(state->path, 0700) < 0 ||
        (state->lock = open(state->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_on(state->path, error);
    if (flock(state->lock, LOCK_EX | LOCK_NB) < 0)
        return fail(error, ERROR_CONFLICT,
                    "Another shopdesk is running in %s. Stop it, or change STATE_DIR and PORT.",
                    state->path);
    return g_steal_pointer(&state);
}

void state_free(State *state)
{
    if (state->lock >= 0)
        close(state->lock);
    g_free(state->path);
    g_free(state);
}

char *state_path(const State *state, const char *relative)
{
    return g_build_filename(state->path, relative, NULL);
}

int state_folder(const State *state, const char *relative, struct account owner, mode_t mode,
                 GError **error)
{
    g_autofree char *path = state_path(state, relative);

    mkdir(path, mode);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && fchown(folder, owner.uid, owner.gid) == 0 && fchmod(folder, mode) == 0)
        return folder;

    fail_on(path, error);
    if (folder >= 0)
        close(folder);
    return -1;
}

int state_folder_for_workers(const State *state, const char *name, struct account owner,
                             GError **error)
{
    g_autofree char *relative = g_build_filename("workers", name, NULL);
    int parent =
        state_folder(state, "workers", (struct account){geteuid(), getegid()}, 0700, error);

    if (parent < 0)
        return -1;
    close(parent);
    return state_folder(state, relative, owner, 0755, error);
}

bool state_write(const State *state, const char *relative, const char *text, struct account owner,
                 GError **error)
{
    g_autofree char *path = state_path(state, relative);

    unlink(path);
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
        return false;
    return lchown(path, owner.uid, owner.gid) == 0 || fail_on(path, error);
}

char *state_socket_folder(const State *state, const char *relative, GError **error)
{
    g_autofree char *path = state_path(state, relative);

    /* To libpq a comma starts another host. */
    if (strlen(path) + LONGEST_SOCKET_NAME <= sizeof(struct sockaddr_un){0}.sun_path &&
        !strchr(path, ','))
        return g_steal_pointer(&path);

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    g_autofree char *link = g_strdup_printf("/tmp/shopdesk-%u-%.16s", geteuid(), hash);

    /* Made anew, since anyone could have left something under that name. */
    unlink(link);
    return symlink(path, link) == 0 ? g_steal_pointer(&link) : fail_on(link, error);
}
