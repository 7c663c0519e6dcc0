/* What a web page says, without its site's menus, banners and footers. */
#pragma once

#include "text/blocks.h"

typedef struct html_page {
    char *title;     /* or NULL */
    char *canonical; /* its address by its own account, or NULL */
    GArray *blocks;
    bool is_marked; /* its markup says where the content is */
} HtmlPage;

/* With no `encoding`, the one that the page names. */
HtmlPage *html_page_read(const char *bytes, size_t length, const char *encoding);
void html_page_free(HtmlPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlPage, html_page_free)
