#include "text/html.h"

#include <string.h>

#include "base/text.h"
#include "text/html_blocks.h"

void html_decode(GString *text)
{
    const char *ampersand = strchr(text->str, '&');

    if (!ampersand || !strchr(ampersand, ';'))
        return;
    g_string_replace(text, "<", "&lt;", 0);

    g_autoptr(xmlDoc) page = html_parse(text->str, text->len, "UTF-8");
    xmlChar *content = xmlNodeGetContent(xmlDocGetRootElement(page));
    g_string_assign(text, content ? (char *)content : "");
    xmlFree(content);
}

static void render(GString *text, enum html_manner manner)
{
    static const char *const signs[] = {"</", "/>", "<br>", "<p>", "<li>", "<img ", "<!--", NULL};
    static const char *const breaks[] = {"<p>", "<p ", "<br", "<div", NULL};

    if (!text_holds_any(text->str, signs)) {
        html_decode(text);
        return;
    }
    /* WordPress stores no paragraphs, and makes them from the lines. */
    if (!text_holds_any(text->str, breaks))
        manner |= HTML_WITH_LINES;

    g_autoptr(xmlDoc) page = html_parse(text->str, text->len, "UTF-8");
    g_autoptr(GArray) blocks = html_blocks((xmlNode *)page, manner);
    g_string_truncate(text, 0);
    for (guint i = 0; i < blocks->len; i++) {
        if (blocks_at(blocks, i)->kind != BLOCK_END)
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", blocks_at(blocks, i)->text);
    }
}

void html_to_text(GString *text)
{
    render(text, 0);
}

void html_to_linked_text(GString *text)
{
    render(text, HTML_WITH_LINKS);
}
