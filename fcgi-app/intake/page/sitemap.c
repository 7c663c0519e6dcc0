#include "intake/page/sitemap.h"

#include <libxml/parser.h>
#include <string.h>

#include "base/text.h"
#include "text/html_tree.h"

#define MAX_ADDRESS_BYTES 2000
#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_SCHEME_NORMALIZE)

static char *location_of(const xmlNode *entry)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const xmlNode *location = entry->children;

    while (location && !html_is(location, " loc "))
        location = location->next;
    for (const xmlNode *node = location ? location->children : NULL; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            g_string_append(text, (const char *)node->content);
    }
    return g_strstrip(g_utf8_make_valid(text->str, -1));
}

bool sitemap_read(GBytes *xml, GPtrArray *pages, GPtrArray *sitemaps, GError **error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(xml, &size);

    /* WordPress plugins often let a blank line slip out first. */
    for (; size && g_ascii_isspace(*bytes); size--)
        bytes++;

    g_autoptr(xmlDoc) document = xmlReadMemory(bytes, size, NULL, NULL,
                                               XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                                   XML_PARSE_NONET | XML_PARSE_NOCDATA);
    const xmlNode *root = xmlDocGetRootElement(document);
    if (!html_is(root, " urlset sitemapindex "))
        return fail(error, ERROR_UNREADABLE, "The sitemap is damaged or cut short.");
    for (const xmlNode *entry = root->children; entry; entry = entry->next) {
        if (html_is(entry, " url sitemap "))
            g_ptr_array_add(html_is(entry, " url ") ? pages : sitemaps, location_of(entry));
    }
    return true;
}

char *address_resolve(const char *base, const char *text, GError **error)
{
    g_autoptr(GUri) from = base ? g_uri_parse(base, URI_FLAGS, NULL) : NULL;
    g_autofree char *escaped = g_uri_escape_string(text, "!#$%&'()*+,/:;=?@[]", false);
    g_autoptr(GUri) uri = strlen(escaped) > MAX_ADDRESS_BYTES
                              ? NULL
                              : g_uri_parse_relative(from, escaped, URI_FLAGS, NULL);
    const char *host = uri ? g_uri_get_host(uri) : NULL;

    if (!host || !text_matches(g_uri_get_scheme(uri), "^https?$") ||
        !text_matches(host, "^[\\w.:-]+\\z"))
        return fail(error, ERROR_INVALID,
                    "Write the address like https://shop.example.com/returns.");
    if (g_uri_get_userinfo(uri))
        return fail(error, ERROR_INVALID,
                    "Customers are shown the address, so it cannot hold a password.");

    g_autofree char *lower = g_ascii_strdown(host, -1);
    int port = g_uri_get_port(uri), usual = g_str_equal(g_uri_get_scheme(uri), "http") ? 80 : 443;
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, lower,
                      port == usual ? -1 : port, g_uri_get_path(uri), g_uri_get_query(uri), NULL);
}

bool address_is_same_site(const char *from, const char *to)
{
    g_autoptr(GUri) a = g_uri_parse(from, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_autoptr(GUri) b = g_uri_parse(to, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);

    return a && b && g_strcmp0(g_uri_get_host(a), g_uri_get_host(b)) == 0 &&
           g_uri_get_port(a) == g_uri_get_port(b);
}

bool address_is_storefront(const char *address)
{
    return text_matches(
        address, "//[^/]+/(.*/)?(products?|product-(page|category|tag)|collections|"
                 "shop/p|tag|category|author)/.|/(cart|basket|checkout|my-account)/?$|"
                 "/[^/]*(sitemap[^/]*(product|collection)|(product|collection)[^/]*sitemap)[^/]*$");
}
