#include "shop/pages.h"

#include <string.h>

#include "base/confine.h"
#include "base/text.h"
#include "intake/page/page.h"
#include "intake/page/pdf.h"
#include "text/html.h"

#define PDF_TIME_US (20 * G_USEC_PER_SEC)

static GBytes *describe_pdf(GBytes *pdf, GError **error)
{
    g_autofree char *last = g_strdup_printf("%d", MAX_PAGES_OF_PDF + 1);
    const char *const argv[] = {"pdftohtml", "-xml", "-stdout", "-i",   "-q", "-nomerge",
                                "-l",        last,   "fd://0",  "page", NULL};

    return confine_run(&(struct confined){argv, .deadline = g_get_monotonic_time() + PDF_TIME_US},
                       pdf, error);
}

/* "care-guide.pdf" gives "Care guide". */
static char *title_of(const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    char *title = text_rewrite(g_utf8_make_valid(base, -1), "\\.\\w+$|\\?.*", "");

    g_strdelimit(title, "-_", ' ');
    *title = g_ascii_toupper(*title);
    return title;
}

json_object *page_read_file(GBytes *content, const char *content_type, const char *name,
                            GError **error)
{
    if (g_bytes_get_size(content) > MAX_PAGE_MIB << 20)
        return fail(error, ERROR_TOO_LARGE, "A page may be at most %d MiB.", MAX_PAGE_MIB);

    enum page_format format = page_format_of(content, content_type, name);
    g_autofree char *charset = text_find(content_type ?: "", "charset=\"?([\\w-]+)");
    g_autoptr(GBytes) readable =
        format == PAGE_PDF ? describe_pdf(content, error) : g_bytes_ref(content);
    json_object *reading = readable ? page_read(format, readable, charset, error) : NULL;

    if (reading && !json_get(reading, "title")) {
        g_autofree char *title = title_of(name);
        json_set_text(reading, "title", title);
    }
    return reading;
}

bool page_store_html(Db *db, const char *source, const char *title, const char *url,
                     const char *html, GError **error)
{
    g_autoptr(GString) name = g_string_new(title);
    html_decode(name);

    g_autofree char *heading = g_markup_escape_text(name->str, -1);
    char *whole = g_strconcat("<main><h1>", heading, "</h1>", html, NULL);
    g_autoptr(GBytes) content = g_bytes_new_take(whole, strlen(whole));
    g_autoptr(json_object) reading = page_read(PAGE_HTML, content, NULL, NULL);

    if (reading)
        json_set_text(reading, "url", url);
    return db_run(db, "select intake.save_platform_page($1, $2)",
                  DB_ARGS(source, reading ? json_dump(reading) : NULL), error);
}
