#include "base/share.h"

#include <string.h>

/* The nearest folder above the binary that holds the files, be it an installation or a checkout. */
static char *find_root(void)
{
    g_autofree char *folder = g_file_read_link("/proc/self/exe", NULL);

    for (char *slash; folder && (slash = strrchr(folder, '/'));) {
        *slash = '\0';

        g_autofree char *installed = g_strconcat(folder, "/share/shopdesk", NULL);
        g_autofree char *grants = g_strconcat(folder, "/sql/grants.sql", NULL);

        if (g_file_test(installed, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&installed);
        if (g_file_test(grants, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return g_strdup("/usr/share/shopdesk");
}

char *share_path(const char *relative)
{
    g_autofree char *root = g_strdup(g_getenv(SHARE_VARIABLE)) ?: find_root();

    return g_build_filename(root, relative, NULL);
}

char *share_read(const char *relative, GError **error)
{
    g_autofree char *path = share_path(relative);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, error);
    return text;
}
