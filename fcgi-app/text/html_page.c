#include "text/html_page.h"

#include <string.h>

#include "base/text.h"
#include "text/html_blocks.h"

#define CONTENT_NAMES " main-content maincontent pages-container site-main "
#define FURNITURE_ROLES " navigation banner contentinfo search dialog alertdialog menu menubar "

/* Classes of banners, menus and the like. Outside marked content an id counts too; inside, it may
 * be a heading's. */
#define ANYWHERE                                                                                   \
    " breadcrumb breadcrumbs announcement-bar newsletter popup modal drawer sidebar widget-area "  \
    "cookie-notice cookie-banner cookie-bar cookie-consent cookie-law consent-banner skip-link "   \
    "social-share social-sharing share-buttons sharedaddy pagination related-products "            \
    "product-recommendations product-card comments-area comment-respond store-notice "             \
    "site-header site-footer footer-group header-group mini-cart "
#define OUTSIDE                                                                                    \
    " footer masthead colophon navbar nav navigation menu topbar top-bar announcement promo-bar "  \
    "cookie cookies consent gdpr cart minicart toolbar "

struct site {
    const xmlNode *root;
    int letters;
    bool is_marked;
};

/* Of the elements that claim to be the content, the one that says the most. */
static xmlNode *find_fullest(const xmlNode *page, bool (*claims)(const xmlNode *node))
{
    xmlNode *best = NULL;
    int most = 0;

    for (xmlNode *node = page->children; node;) {
        bool is_claim = claims(node);
        int letters = is_claim ? html_count_letters(node, G_MAXINT) : 0;
        if (letters > most) {
            best = node;
            most = letters;
        }
        node = html_next(node, page, !is_claim && !html_is_unseen(node));
    }
    return best;
}

static bool is_main(const xmlNode *node)
{
    return html_is(node, " main ") || html_attribute_is(node, "role", " main ");
}

static bool is_named_content(const xmlNode *node)
{
    return html_mentions(node, "id", CONTENT_NAMES);
}

static bool is_inside(const xmlNode *node, const char *list)
{
    while ((node = node->parent) && !html_is(node, list))
        continue;
    return node;
}

static bool is_landmark(const struct site *site, const xmlNode *node)
{
    if (html_is(node, " nav dialog form ") || html_attribute_is(node, "role", FURNITURE_ROLES))
        return true;
    /* Within the content these are a title, a note in a box, and small print. */
    return !site->is_marked &&
           (html_attribute_is(node, "role", " complementary ") ||
            (html_is(node, " header aside footer ") && !is_inside(node, " article details ")));
}

static bool is_named_furniture(const struct site *site, const xmlNode *node)
{
    if (html_is(node, " h1 h2 h3 h4 h5 h6 "))
        return false;
    return html_mentions(node, "class", ANYWHERE) ||
           (!site->is_marked &&
            (html_mentions(node, "class", OUTSIDE) || html_mentions(node, "id", OUTSIDE) ||
             html_mentions(node, "id", ANYWHERE) || html_attribute_is(node, "id", " header ") ||
             html_attribute_is(node, "class", " header ")));
}

/* A wrapper may be called "has-sidebar", and a form may hold a whole page. */
static bool is_furniture(const struct site *site, const xmlNode *node)
{
    if (node->type != XML_ELEMENT_NODE || html_is(node, " html head body ") ||
        !(is_landmark(site, node) || is_named_furniture(site, node)))
        return false;

    int letters = html_count_letters(node, G_MAXINT);
    if (html_is(node, " nav footer dialog "))
        return letters < site->letters;
    return letters * 2 <= site->letters ||
           (letters * 10 < site->letters * 9 && !html_find(node, " h1 h2 "));
}

static void remove_furniture(const struct site *site)
{
    for (xmlNode *node = site->root->children, *next; node; node = next) {
        bool goes = is_furniture(site, node);
        next = html_next(node, site->root, !goes);
        if (goes) {
            xmlUnlinkNode(node);
            xmlFreeNode(node);
        }
    }
}

static char *find_canonical(const xmlNode *page)
{
    const char *found = NULL;

    for (const xmlNode *node = page->children; node; node = html_next(node, page, true)) {
        if (html_is(node, " link ") && html_attribute_is(node, "rel", " canonical "))
            found = html_attribute(node, "href");
        else if (!found && html_attribute_is(node, "property", " og:url "))
            found = html_attribute(node, "content");
    }
    return found && text_matches(found, "^(?-i)https?://\\S{1,2000}\\z") ? g_strdup(found) : NULL;
}

/*
 * The page's first heading is its title, if it is of the first rank or the window's title starts
 * with it. Otherwise the window's is, less the site's name after it.
 */
static char *take_title(GArray *blocks, const char *window)
{
    g_autofree char *own = text_find(window, "^(.+?) [-–—|·•»] ") ?: g_strdup(window);

    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = blocks_at(blocks, i);
        if (block->kind != BLOCK_HEADING)
            continue;
        bool is_site = !g_str_equal(own, window) && g_str_has_suffix(window, block->text);
        if (!is_site && block->level != 1 && g_ascii_strcasecmp(block->text, own))
            break;

        char *title = g_strdup(is_site ? own : block->text);
        g_array_remove_index(blocks, i);
        return title;
    }
    return *own ? g_steal_pointer(&own) : NULL;
}

HtmlPage *html_page_read(const char *bytes, size_t length, const char *encoding)
{
    g_autoptr(xmlDoc) document = html_parse(bytes, length, encoding);
    xmlNode *top = (xmlNode *)document;
    HtmlPage *page = g_new0(HtmlPage, 1);

    if (!top) {
        page->blocks = blocks_new();
        return page;
    }
    g_autofree char *window = html_text(html_find(top, " title "));
    const xmlNode *content = find_fullest(top, is_main) ?: find_fullest(top, is_named_content);
    struct site site = {content ?: top, .is_marked = content};

    for (const xmlNode *node = site.root->children; node; node = node->next)
        site.letters += html_count_letters(node, G_MAXINT);
    page->canonical = find_canonical(top);
    page->is_marked = site.is_marked;
    remove_furniture(&site);
    page->blocks = html_blocks(site.root, HTML_PAGE);
    page->title = take_title(page->blocks, window);
    return page;
}

void html_page_free(HtmlPage *page)
{
    g_free(page->title);
    g_free(page->canonical);
    g_array_unref(page->blocks);
    g_free(page);
}
