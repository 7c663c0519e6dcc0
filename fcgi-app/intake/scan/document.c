#include "intake/scan/document.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/confine.h"
#include "intake/scan/picture.h"

#define PDF "application/pdf"
#define PAGE_LIMIT_US ((gint64)30 * G_USEC_PER_SEC)

gint64 document_page_deadline(gint64 deadline)
{
    return MIN(deadline, g_get_monotonic_time() + PAGE_LIMIT_US);
}

const char *document_type(GBytes *file, GError **error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);

    if (size == 0)
        return fail(error, ERROR_INVALID, "The file is empty.");
    return size > 5 && memcmp(bytes, "%PDF-", 5) == 0 ? PDF : picture_check(file, error);
}

static bool is_heic(GBytes *file)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);

    return size > 12 &&
           (memcmp(bytes + 4, "ftyphe", 6) == 0 || memcmp(bytes + 4, "ftypmif1", 8) == 0);
}

/* heif-convert writes only to named files, and numbers them if the photo holds several pictures. */
static GBytes *convert_heic(GBytes *file, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("shopdesk-XXXXXX", error);

    if (!folder)
        return NULL;

    static const char *const argv[] = {"heif-convert", "-q", "90", "/dev/stdin", "page.jpg", NULL};
    const struct confined child = {argv, .deadline = document_page_deadline(G_MAXINT64), folder};
    g_autoptr(GBytes) said = confine_run(&child, file, error);
    g_autoptr(GDir) written = g_dir_open(folder, 0, NULL);
    GBytes *jpeg = NULL;

    for (const char *name; written && (name = g_dir_read_name(written));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_first = g_str_equal(name, "page.jpg") || g_str_equal(name, "page-1.jpg");
        char *bytes;
        size_t size;

        if (said && is_first && !jpeg && g_file_get_contents(path, &bytes, &size, NULL))
            jpeg = g_bytes_new_take(bytes, size);
        g_unlink(path);
    }
    g_rmdir(folder);
    return jpeg || !said ? jpeg : fail(error, ERROR_UNREADABLE, "The HEIC file holds no picture.");
}

GBytes *document_accept(GBytes *file, GError **error)
{
    g_autoptr(GBytes) kept = is_heic(file) ? convert_heic(file, error) : g_bytes_ref(file);

    return kept && document_type(kept, error) ? g_steal_pointer(&kept) : NULL;
}

static char *read_pages(const struct document_reader *reader, const GPtrArray *pages,
                        GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < pages->len; i++) {
        g_autofree char *words =
            reader->read_page(pages->pdata[i], "image/jpeg", reader->data, error);

        if (!words)
            return NULL;
        g_string_append_printf(text, "%s\n", words);
    }
    return g_strdup(text->str);
}

static char *read_tiff(const struct document_reader *reader, GBytes *file, GError **error)
{
    g_autoptr(GPtrArray) pages =
        picture_pages(file, document_page_deadline(reader->deadline), error);

    if (pages && pages->len > MAX_SCANNED_PAGES)
        return fail(error, ERROR_TOO_LARGE, "A TIFF may have at most %d pages.", MAX_SCANNED_PAGES);
    return pages ? read_pages(reader, pages, error) : NULL;
}

static char *read_scanned_pdf(const struct document_reader *reader, GBytes *file, int count,
                              GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    if (count > MAX_SCANNED_PAGES)
        return fail(error, ERROR_TOO_LARGE, "A scanned PDF may have at most %d pages.",
                    MAX_SCANNED_PAGES);
    for (int page = 1; page <= count; page++) {
        g_autofree char *number = g_strdup_printf("%d", page);
        const char *const argv[] = {"pdftoppm", "-f",     number,     "-l",         number,
                                    "-gray",    "-jpeg",  "-jpegopt", "quality=92", "-scale-to",
                                    "2800",     "fd://0", NULL};
        const struct confined child = {argv, .deadline = document_page_deadline(reader->deadline)};
        GBytes *picture = confine_run(&child, file, error);

        if (!picture)
            return NULL;
        g_ptr_array_add(pages, picture);
    }
    return read_pages(reader, pages, error);
}

static char *read_pdf(const struct document_reader *reader, GBytes *file, GError **error)
{
    g_autofree char *last = g_strdup_printf("%d", MAX_PDF_PAGES + 1);
    const char *const argv[] = {"pdftotext", "-layout", "-l", last, "fd://0", "-", NULL};
    g_autofree char *text =
        confine_text(argv, file, document_page_deadline(reader->deadline), error);
    int pages = 0;

    if (!text)
        return NULL;
    for (const char *end = text; (end = strchr(end, '\f')); end++)
        pages++;
    if (pages > MAX_PDF_PAGES)
        return fail(error, ERROR_TOO_LARGE, "A PDF may have at most %d pages.", MAX_PDF_PAGES);
    /* A scan has no text of its own, or only the scanner's stamp. */
    if (!strpbrk(text, "0123456789") || (strlen(text) < 200 && reader->judge(text) == 0))
        return read_scanned_pdf(reader, file, pages, error);
    return g_steal_pointer(&text);
}

char *document_read(const struct document_reader *reader, GBytes *file, GError **error)
{
    const char *type = document_type(file, error);

    if (!type)
        return NULL;
    if (g_str_equal(type, PDF))
        return read_pdf(reader, file, error);
    return g_str_equal(type, "image/tiff") ? read_tiff(reader, file, error)
                                           : reader->read_page(file, type, reader->data, error);
}
