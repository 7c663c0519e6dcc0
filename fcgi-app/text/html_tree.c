#include "text/html_tree.h"

#include <libxml/HTMLparser.h>
#include <string.h>

#include "text/blocks.h"
#include "text/words.h"

#define BLOCKS                                                                                     \
    " address article aside blockquote body caption center dd details div dl dt fieldset "         \
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre "       \
    "section summary table td th tr ul "
#define UNSEEN                                                                                     \
    " audio canvas datalist iframe map noscript object script select style svg template "          \
    "textarea title video "
#define UNSEEN_CLASSES                                                                             \
    " visually-hidden visuallyhidden sr-only screen-reader-text material-icons material-symbols "

xmlDoc *html_parse(const char *bytes, size_t length, const char *encoding)
{
    g_autoptr(xmlDoc) page = htmlReadMemory(bytes, MIN(length, G_MAXINT), NULL, encoding,
                                            HTML_PARSE_RECOVER | HTML_PARSE_NOERROR |
                                                HTML_PARSE_NOWARNING | HTML_PARSE_NONET);
    const xmlNode *root = (xmlNode *)page;

    /* libxml2 passes on some bytes that are not text. */
    for (xmlNode *node = root ? root->children : NULL; node; node = html_next(node, root, true)) {
        if (node->type == XML_TEXT_NODE && !g_utf8_validate((char *)node->content, -1, NULL)) {
            g_autofree char *valid = g_utf8_make_valid((char *)node->content, -1);
            xmlNodeSetContent(node, (xmlChar *)valid);
        }
    }
    return g_steal_pointer(&page);
}

bool html_is(const xmlNode *node, const char *list)
{
    return node && node->type == XML_ELEMENT_NODE && words_find(list, (const char *)node->name);
}

bool html_is_block(const xmlNode *node)
{
    return html_is(node, BLOCKS);
}

bool html_is_unseen(const xmlNode *node)
{
    if (node->type != XML_ELEMENT_NODE)
        return node->type != XML_TEXT_NODE;
    return html_is(node, UNSEEN) || html_mentions(node, "class", UNSEEN_CLASSES) ||
           (html_is(node, " span i ") && html_attribute_is(node, "aria-hidden", " true "));
}

const char *html_attribute(const xmlNode *node, const char *name)
{
    if (!node || node->type != XML_ELEMENT_NODE)
        return "";
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        if (attribute->children && g_str_equal(attribute->name, name)) {
            const char *value = (const char *)attribute->children->content;
            return value && g_utf8_validate(value, -1, NULL) ? value : "";
        }
    }
    return "";
}

bool html_attribute_is(const xmlNode *node, const char *name, const char *list)
{
    g_autofree char *value = g_ascii_strdown(html_attribute(node, name), -1);

    return words_find(list, value);
}

bool html_mentions(const xmlNode *node, const char *name, const char *list)
{
    const char *value = html_attribute(node, name);
    if (!*value)
        return false;

    g_autoptr(GString) words = g_string_new("-");
    for (const char *at = value; *at; at++) {
        bool is_hump = at > value && g_ascii_isupper(*at) && g_ascii_islower(at[-1]);
        if ((is_hump || !g_ascii_isalnum(*at)) && words->str[words->len - 1] != '-')
            g_string_append_c(words, '-');
        if (g_ascii_isalnum(*at))
            g_string_append_c(words, g_ascii_tolower(*at));
    }
    g_string_append_c(words, '-');

    for (const char *phrase = list + 1, *end; (end = strchr(phrase, ' ')); phrase = end + 1) {
        for (const char *at = words->str; (at = strchr(at, '-')); at++) {
            if (!strncmp(at + 1, phrase, end - phrase) && at[1 + (end - phrase)] == '-')
                return true;
        }
    }
    return false;
}

xmlNode *html_next(const xmlNode *node, const xmlNode *root, bool descend)
{
    if (descend && node->children && (node == root || node->type == XML_ELEMENT_NODE))
        return node->children;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

xmlNode *html_find(const xmlNode *root, const char *list)
{
    xmlNode *node = html_next(root, root, true);

    while (node && !html_is(node, list))
        node = html_next(node, root, !html_is(node, " svg template noscript "));
    return node;
}

static void append_text(const xmlNode *node, GString *out)
{
    const char *gap = html_is_block(node) || html_is(node, " br ") ? " " : "";

    if (node->type == XML_TEXT_NODE)
        g_string_append(out, (const char *)node->content);
    g_string_append(out, gap);
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (!html_is_unseen(child))
            append_text(child, out);
    }
    g_string_append(out, gap);
}

char *html_text(const xmlNode *node)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (node)
        append_text(node, text);
    return text_on_one_line(text->str);
}

int html_count_letters(const xmlNode *node, int enough)
{
    int count = 0;

    for (const xmlNode *at = node; at && count < enough;) {
        if (at->type == XML_TEXT_NODE)
            count += text_count_letters((const char *)at->content);
        at = html_next(at, node, !html_is_unseen(at));
    }
    return count;
}
