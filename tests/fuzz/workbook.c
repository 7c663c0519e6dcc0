/* The XML inside a workbook. Mutating a whole .xlsx file would only break the zip's checksums. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zip.h>

#include "intake/import/workbook.h"

/* The input holds these parts in this order, with a form feed between them. */
static const char *const names[] = {
    "xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/styles.xml",
    "xl/sharedStrings.xml",       "xl/sheet.xml",    NULL};

static int zip_up(char **parts)
{
    static char bytes[1 << 16];
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    int fd = memfd_create("workbook", 0);

    zip_source_keep(memory);
    for (size_t i = 0; names[i] && parts[i]; i++) {
        zip_file_add(zip, names[i], zip_source_buffer(zip, parts[i], strlen(parts[i]), 0), 0);
        zip_set_file_compression(zip, i, ZIP_CM_STORE, 0);
    }
    zip_close(zip);
    zip_source_open(memory);

    zip_int64_t size = zip_source_read(memory, bytes, sizeof bytes);

    g_assert(size <= 0 || pwrite(fd, bytes, size, 0) == size);
    zip_source_close(memory);
    zip_source_free(memory);
    return fd;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) parts = g_strsplit(text, "\f", -1);
    int fd = zip_up(parts);
    g_autoptr(Workbook) book = workbook_open(fd, NULL);
    FILE *csv = fdopen(memfd_create("csv", 0), "w");

    for (guint i = 0; book && workbook_sheets(book)[i]; i++) {
        g_autoptr(GError) error = NULL;

        g_assert(workbook_write_csv(book, i, 100, csv, &error) || error_is_refusal(error));
    }
    fclose(csv);
    close(fd);
    return 0;
}
