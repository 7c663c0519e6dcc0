#include "shop/spool.h"

#include <errno.h>
#include <unistd.h>

Spool *spool_new(GError **error)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("shopdesk-XXXXXX", &path, error);

    if (fd < 0)
        return NULL;
    unlink(path);
    return fdopen(fd, "w+");
}

bool spool_write(Spool *spool, const void *bytes, size_t length, GError **error)
{
    if (length && (fwrite(bytes, 1, length, spool) < length || fflush(spool) != 0))
        return fail(error, ERROR_UNAVAILABLE, "The file cannot be stored in %s: %s.",
                    g_get_tmp_dir(), g_strerror(errno));
    return true;
}
