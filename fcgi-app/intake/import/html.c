#include "intake/import/html.h"

#include <libxml/HTMLparser.h>
#include <stdbool.h>
#include <string.h>

#define BLOCKS " p br div li ul ol tr table h1 h2 h3 h4 h5 h6 hr blockquote dt dd section "

static bool is_among(const char *tags, const xmlChar *tag)
{
    g_autofree char *word = g_strconcat(" ", tag, " ", NULL);
    return strstr(tags, word);
}

static void end_line(GString *out)
{
    while (out->len && g_ascii_isspace(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
    if (out->len)
        g_string_append_c(out, '\n');
}

/* libxml2 limits the depth of a document, and so of this recursion. */
static void append_nodes(const xmlNode *node, GString *out)
{
    for (; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            g_string_append(out, (const char *)node->content);
        if (node->type != XML_ELEMENT_NODE || is_among(" script style title ", node->name))
            continue;

        bool is_block = is_among(BLOCKS, node->name);
        if (is_block)
            end_line(out);
        append_nodes(node->children, out);
        if (is_block)
            end_line(out);
        else if (is_among(" td th ", node->name))
            g_string_append_c(out, ' ');
    }
}

static void render(GString *text)
{
    xmlDoc *page = htmlReadMemory(text->str, text->len, NULL, "UTF-8",
                                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                      HTML_PARSE_NONET);
    g_string_truncate(text, 0);
    append_nodes(page ? page->children : NULL, text);
    xmlFreeDoc(page);
}

void html_decode(GString *text)
{
    const char *ampersand = strchr(text->str, '&');

    if (!ampersand || !strchr(ampersand, ';'))
        return;
    g_string_replace(text, "<", "&lt;", 0);
    render(text);
}

void html_to_text(GString *text)
{
    static const char *const signs[] = {"</", "/>", "<br>", "<p>", "<li>", "<img ", "<!--"};

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (strcasestr(text->str, signs[i])) {
            render(text);
            return;
        }
    }
    html_decode(text);
}
