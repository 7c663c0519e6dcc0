#include "intake/page/page.h"

#include <md4c-html.h>
#include <string.h>

#include "base/text.h"
#include "intake/page/layout.h"
#include "intake/page/outline.h"
#include "intake/page/pdf.h"
#include "text/encoding.h"
#include "text/html_page.h"

#define HEAD_BYTES 1024
#define MAX_TAGS 100000
#define MAX_LINES 20000
#define MAX_TEXT_BYTES (1 << 20)
#define MAX_TITLE_CHARS 200

static const struct {
    const char *suffixes, *media_types;
} names[] = {
    [PAGE_HTML] = {"\\.(x?html?)$", "^(text/html|application/xhtml)"},
    [PAGE_MARKDOWN] = {"\\.(md|markdown)$", "^text/(x-)?markdown"},
    [PAGE_TEXT] = {"\\.(txt|text)$", "^text/plain"},
    [PAGE_PDF] = {"\\.pdf$", "^application/pdf"},
};

enum page_format page_format_of_name(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);

    for (enum page_format format = PAGE_HTML; format <= PAGE_PDF; format++) {
        if (text_matches(valid, names[format].suffixes))
            return format;
    }
    return PAGE_UNKNOWN;
}

enum page_format page_format_of(GBytes *content, const char *media_type, const char *name)
{
    size_t size = g_bytes_get_size(content);
    g_autofree char *head =
        g_utf8_make_valid(size ? g_bytes_get_data(content, NULL) : "", MIN(size, HEAD_BYTES));
    enum page_format named = page_format_of_name(name);

    if (g_str_has_prefix(head, "%PDF-"))
        return PAGE_PDF;
    if (text_matches(head, "^\\W*<(?s:.*<)?(\\w+:)?(urlset|sitemapindex)[\\s>]"))
        return PAGE_SITEMAP;
    if (text_matches(head, "^\\W*<(!doctype html|html)"))
        return PAGE_HTML;
    for (enum page_format format = PAGE_HTML; media_type && format <= PAGE_PDF; format++) {
        /* Servers call Markdown plain text. */
        if (text_matches(media_type, names[format].media_types))
            return format == PAGE_TEXT && named == PAGE_MARKDOWN ? named : format;
    }
    return named;
}

static void append_html(const char *html, MD_SIZE length, void *out)
{
    g_string_append_len(out, html, length);
}

/* Site generators start a file with settings between two lines of dashes. */
static char *markdown_to_html(const char *text)
{
    g_autofree char *settings = text_find(text, "\\A--- *\\R\\w+:(?s:.{0,4000}?)\\R--- *\\R");
    g_autofree char *title =
        settings ? text_find(settings, "\\Rtitle: *[\"']?(.*?)[\"']? *\\R") : NULL;
    g_autofree char *head = g_markup_printf_escaped("<title>%s</title><main>", title ?: "");
    GString *html = g_string_new(head);

    text += settings ? strlen(settings) : 0;
    md_html(text, strlen(text), append_html, html, MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0);
    return g_string_free(html, false);
}

static char *to_html(enum page_format format, GBytes *content, const char *charset, GError **error)
{
    if (format == PAGE_PDF)
        return pdf_to_html(content, error);

    g_autofree char *text = encoding_decode(content, charset);
    if (!text)
        return fail(error, ERROR_UNREADABLE, "This is not UTF-8 text. Save it as UTF-8.");
    return format == PAGE_MARKDOWN ? markdown_to_html(text) : plain_text_to_html(text);
}

static HtmlPage *read_html(enum page_format format, GBytes *content, const char *charset,
                           GError **error)
{
    g_autofree char *html = format == PAGE_HTML ? encoding_decode(content, charset)
                                                : to_html(format, content, charset, error);

    if (html)
        return html_page_read(html, strlen(html), "UTF-8");
    if (format != PAGE_HTML)
        return NULL;
    return html_page_read(g_bytes_get_data(content, NULL), g_bytes_get_size(content), NULL);
}

/* Known before anything is parsed, so that a refusal is quick. */
static bool is_too_long(enum page_format format, GBytes *content)
{
    size_t size, count = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    bool is_markup = format == PAGE_HTML || format == PAGE_PDF;

    for (size_t i = 0; i < size; i++)
        count += bytes[i] == '<' || (!is_markup && bytes[i] == '\n');
    return is_markup ? count > MAX_TAGS : count > MAX_LINES || size > MAX_TEXT_BYTES;
}

json_object *page_read(enum page_format format, GBytes *content, const char *charset,
                       GError **error)
{
    if (format == PAGE_SITEMAP)
        return fail(error, ERROR_UNSUPPORTED, "This is a sitemap. Give its address instead.");
    if (format == PAGE_UNKNOWN)
        return fail(error, ERROR_UNSUPPORTED, "This is not HTML, Markdown, text or a PDF.");
    if (is_too_long(format, content))
        return fail(error, ERROR_TOO_LARGE, "It is too long for one page. Split it into several.");

    g_autoptr(HtmlPage) page = read_html(format, content, charset, error);
    if (!page)
        return NULL;

    g_autoptr(json_object) blocks =
        page->blocks->len <= 4 * MAX_PAGE_BLOCKS ? outline_blocks(page->blocks) : NULL;
    if (!blocks || json_length(blocks) > MAX_PAGE_BLOCKS)
        return fail(error, ERROR_TOO_LARGE, "A page may have at most %d paragraphs and rows.",
                    MAX_PAGE_BLOCKS);
    if (!json_length(blocks))
        return fail(error, ERROR_UNREADABLE, "There is no text in it%s.",
                    format == PAGE_HTML
                        ? ", beyond menus and links. If a script draws the page, save it from your "
                          "browser and import that file"
                        : "");

    g_autofree char *title = page->title ? text_shorten(page->title, MAX_TITLE_CHARS) : NULL;
    json_object *reading = json_texts("title", title, "url", page->canonical, NULL);
    json_set_bool(reading, "is_marked", page->is_marked);
    json_set(reading, "blocks", g_steal_pointer(&blocks));
    return reading;
}
