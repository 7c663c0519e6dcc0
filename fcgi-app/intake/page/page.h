/* Reads a page of any format into passages under their headings. */
#pragma once

#include "base/json.h"

#define MAX_PAGE_MIB 10
#define MAX_PAGE_BLOCKS 5000

enum page_format {
    PAGE_UNKNOWN,
    PAGE_HTML,
    PAGE_MARKDOWN,
    PAGE_TEXT,
    PAGE_PDF, /* page_read() takes what `pdftohtml -xml` makes of it */
    PAGE_SITEMAP,
};

enum page_format page_format_of_name(const char *name);

/* By the content, then by the media type if there is one, then by the name. */
enum page_format page_format_of(GBytes *content, const char *media_type, const char *name);

/*
 * {title, url, is_marked, blocks: [{heading, section, kind, text}]}. The title and the url are null
 * where the page does not say. `charset` may be NULL. A page with no text is refused.
 */
json_object *page_read(enum page_format format, GBytes *content, const char *charset,
                       GError **error);
