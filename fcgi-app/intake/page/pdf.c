#include "intake/page/pdf.h"

#include <libxml/parser.h>
#include <string.h>

#include "base/text.h"
#include "intake/page/layout.h"
#include "text/html_tree.h"

#define MARGIN_SHARE 0.09

struct pdf {
    GHashTable *sizes;      /* by the font's id, the element that describes it */
    GHashTable *in_margins; /* how often each text stands in a margin, whatever its digits */
    int pages;
};

static double number(const xmlNode *node, const char *name)
{
    double value = g_ascii_strtod(html_attribute(node, name), NULL);
    return value > 0 ? MIN(value, 1e6) : 0;
}

/* NULL unless the text stands at the very top or foot of its page. */
static char *margin_key(const xmlNode *node)
{
    double share = number(node, "top") / MAX(number(node->parent, "height"), 1);

    if (share > MARGIN_SHARE && share < 1 - MARGIN_SHARE)
        return NULL;
    g_autofree char *text = text_rewrite(html_text(node), "\\d+", "0");
    return g_strdup_printf("%s %s", html_attribute(node, "top"), text);
}

static void survey(struct pdf *pdf, const xmlNode *root)
{
    for (const xmlNode *node = root->children; node; node = html_next(node, root, true)) {
        char *key = html_is(node, " text ") ? margin_key(node) : NULL;
        pdf->pages += html_is(node, " page ");
        if (html_is(node, " fontspec "))
            g_hash_table_insert(pdf->sizes, (char *)html_attribute(node, "id"), (xmlNode *)node);
        if (key)
            g_hash_table_replace(
                pdf->in_margins, key,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(pdf->in_margins, key)) + 1));
    }
}

static bool is_running(const struct pdf *pdf, const xmlNode *node)
{
    g_autofree char *key = margin_key(node);
    int count = key ? GPOINTER_TO_INT(g_hash_table_lookup(pdf->in_margins, key)) : 0;

    return (count > 1 && count * 2 >= pdf->pages) ||
           (key && text_matches(key, "^\\S+ (page )?0( ?(of|/) ?0)?$"));
}

static void add_text(Sheet *sheet, const struct pdf *pdf, const xmlNode *node, double page_top)
{
    const xmlNode *font = g_hash_table_lookup(pdf->sizes, html_attribute(node, "font"));
    const xmlNode *bold = html_find(node, " b ");
    xmlChar *all = xmlNodeGetContent(node), *lead = bold ? xmlNodeGetContent(bold) : NULL;
    /* This spells out ligatures, which would hide "ﬁlter" from a search. */
    g_autofree char *text = all && strstr((char *)all, "\xEF\xAC")
                                ? g_utf8_normalize((char *)all, -1, G_NORMALIZE_NFKC)
                                : g_strdup((char *)all);
    bool is_all_bold = lead && xmlStrEqual(all, lead);

    if (text)
        sheet_add(sheet, &(struct piece){
                             text, number(node, "left"), number(node, "width"),
                             page_top + number(node, "top"), MAX(number(font, "size"), 1),
                             is_all_bold                                    ? strlen(text)
                             : lead && g_str_has_prefix(text, (char *)lead) ? xmlStrlen(lead) + 0UL
                                                                            : 0});
    xmlFree(all);
    xmlFree(lead);
}

char *pdf_to_html(GBytes *xml, GError **error)
{
    /* When it recovers from an error, libxml2 passes on bytes that are not UTF-8. */
    g_autofree char *valid =
        g_utf8_make_valid(g_bytes_get_data(xml, NULL) ?: "", (gssize)g_bytes_get_size(xml));
    g_autoptr(xmlDoc) document = xmlReadMemory(valid, (int)strlen(valid), NULL, "UTF-8",
                                               XML_PARSE_RECOVER | XML_PARSE_NOERROR |
                                                   XML_PARSE_NOWARNING | XML_PARSE_NONET);
    const xmlNode *root = xmlDocGetRootElement(document);
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) in_margins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Sheet) sheet = sheet_new();
    struct pdf pdf = {sizes, in_margins};
    double page_top = 0;

    if (!root || !html_find(root, " text "))
        return fail(error, ERROR_UNREADABLE,
                    "The PDF has no text of its own. If it is a scan, use the original document.");
    survey(&pdf, root);
    if (pdf.pages > MAX_PAGES_OF_PDF)
        return fail(error, ERROR_TOO_LARGE, "A PDF may have at most %d pages.", MAX_PAGES_OF_PDF);

    for (const xmlNode *page = root->children; page; page = page->next) {
        for (const xmlNode *node = html_is(page, " page ") ? page->children : NULL; node;
             node = node->next) {
            if (html_is(node, " text ") && !is_running(&pdf, node))
                add_text(sheet, &pdf, node, page_top);
        }
        page_top += number(page, "height");
    }
    return sheet_to_html(sheet);
}
