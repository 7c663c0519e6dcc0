/* Any file gives settings or a message. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/settings.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    int file = memfd_create("settings", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;

    g_assert_cmpint(write(file, data, size), ==, size);
    g_autoptr(Settings) settings = settings_load(path, &error);
    g_assert_true(!settings != !error);
    close(file);
    return 0;
}
