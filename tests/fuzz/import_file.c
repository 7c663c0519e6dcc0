/* Any bytes, read as each kind of import: a refusal with a cause, or rows of valid text. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "intake/import/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool check_row(gint64 number, const char *const *values, void *data G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    g_assert(number > 0);
    for (int i = 0; i < IMPORT_MAX_FIELDS; i++)
        g_assert(!values[i] || (*values[i] && g_utf8_validate(values[i], -1, NULL)));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const kinds[] = {"products", "orders", "faq"};
    const struct import_options options = {0};
    int fd = memfd_create("import", 0);

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_assert(write(fd, data, size) == (ssize_t)size);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ImportReader) reader =
            import_reader_new(import_kind_find(kinds[i], NULL), &options, NULL);

        if (!import_read(reader, fd, &(struct import_sink){check_row}, &error))
            g_assert(error_is_refusal(error) && g_utf8_validate(error->message, -1, NULL));
    }
    close(fd);
    return 0;
}
