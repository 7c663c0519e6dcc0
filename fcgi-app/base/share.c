#include "base/share.h"

char *share_path(const char *relative)
{
    g_autofree char *binary = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", binary);
    g_autofree char *installed = g_build_filename(prefix, "share", "shopdesk", NULL);

    return g_build_filename(g_file_test(installed, G_FILE_TEST_IS_DIR) ? installed : prefix,
                            relative, NULL);
}

char *share_read(const char *relative, GError **error)
{
    g_autofree char *path = share_path(relative);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, error);
    return text;
}
