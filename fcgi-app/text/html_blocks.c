#include "text/html_blocks.h"

#include <stdlib.h>
#include <string.h>

#include "text/html_table.h"

#define HEADINGS " h1 h2 h3 h4 h5 h6 "
#define ACCORDION_WORDS " accordion accordions faq faqs toggle collapsible collapse spoiler tab "
#define TOGGLE_WORDS " title header heading head question trigger label button btn toggler "
#define MAX_HEADING_LETTERS 160
#define MAX_BOLD_LETTERS 80
#define PROSE_LETTERS 40

/* A toggle whose panel is being read. It heads the rest of `scope`. */
struct fold {
    const xmlNode *scope;
    int level;
    struct fold *outer;
};

struct walk {
    enum html_manner manner;
    GArray *blocks;
    struct fold *fold;

    /* How many of each enclose the node in hand. */
    int items, bolds, links, pres;

    /* The line so far. It starts with `bold_length` bytes of bold text. */
    GString *line;
    size_t bold_length;
    bool has_plain, continues;
    int linked;
};

static int nesting(const struct walk *walk)
{
    return walk->fold ? (walk->fold->level / LEVEL_NESTED + 1) * LEVEL_NESTED : 0;
}

/* Takes a bold question, or a short line that is bold throughout, off the line as its heading. */
static bool take_bold_heading(struct walk *walk)
{
    g_autofree char *bold = g_strndup(walk->line->str, walk->bold_length);
    g_autofree char *text = text_on_one_line(bold);
    int letters = text_count_letters(text);
    bool is_question = g_str_has_suffix(text, "?");
    bool is_label = !walk->has_plain && !walk->items && letters <= MAX_BOLD_LETTERS &&
                    !g_str_has_suffix(text, ".") && !g_str_has_suffix(text, "!");

    if (!(walk->manner & HTML_PAGE) || walk->linked * 2 > letters || !(is_label || is_question) ||
        letters >= MAX_HEADING_LETTERS ||
        !blocks_add(walk->blocks, BLOCK_HEADING,
                    nesting(walk) + (is_question ? LEVEL_QUESTION : LEVEL_BOLD), text))
        return false;
    g_string_erase(walk->line, 0, walk->bold_length);
    return true;
}

static void end_line(struct walk *walk, bool is_break)
{
    bool follows_heading = walk->bold_length && take_bold_heading(walk);
    struct block *block =
        blocks_add(walk->blocks, walk->items ? BLOCK_ITEM : BLOCK_TEXT, 0, walk->line->str);

    if (block) {
        block->continues = walk->continues && !follows_heading;
        block->linked = walk->linked;
    }
    walk->continues = block && is_break;
    g_string_truncate(walk->line, 0);
    walk->bold_length = walk->linked = 0;
    walk->has_plain = false;
}

static void add_text(struct walk *walk, const char *text)
{
    int letters = text_count_letters(text);

    g_string_append(walk->line, text);
    walk->has_plain |= letters && !walk->bolds;
    if (!walk->has_plain && (walk->bolds || walk->bold_length))
        walk->bold_length = walk->line->len;
    if (walk->links)
        walk->linked += letters;
}

static void add_preformatted(struct walk *walk, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (line > lines)
            end_line(walk, true);
        add_text(walk, *line);
    }
}

static bool is_short(const xmlNode *node)
{
    int letters = html_count_letters(node, MAX_HEADING_LETTERS);
    return letters > 0 && letters < MAX_HEADING_LETTERS;
}

/* Whether the element opens something. A panel, too, may say that it is expanded. */
static bool is_control(const xmlNode *node)
{
    if (html_attribute_is(node, "data-toggle", " collapse ") ||
        html_attribute_is(node, "data-bs-toggle", " collapse "))
        return true;
    if (*html_attribute(node, "aria-expanded"))
        return html_is(node, " button a ") || *html_attribute(node, "aria-controls") ||
               html_attribute_is(node, "role", " button ");
    return false;
}

/* Whether the element is the line of an accordion that opens its panel. */
static bool is_toggle(const xmlNode *node)
{
    if (html_is(node, " summary dt ") || is_control(node))
        return is_short(node);

    bool is_named =
        html_attribute_is(node, "class", " question ") ||
        (html_mentions(node, "class", ACCORDION_WORDS) &&
         (html_is(node, " button label ") || html_mentions(node, "class", TOGGLE_WORDS)) &&
         !html_mentions(node, "class", " content body answer panel "));
    return is_named && !html_is(node, " h1 h2 ") && is_short(node) &&
           !(html_find(node, " p ") && html_find(node, HEADINGS "button "));
}

/* The nearest ancestor that has more to say than the node does. */
static const xmlNode *scope_of(const xmlNode *node)
{
    for (; node->parent; node = node->parent) {
        for (const xmlNode *other = node->next; other; other = other->next) {
            if (html_count_letters(other, 1))
                return node->parent;
        }
        for (const xmlNode *other = node->prev; other; other = other->prev) {
            if (html_count_letters(other, 1))
                return node->parent;
        }
    }
    return node;
}

static void close_fold(struct walk *walk)
{
    g_autofree struct fold *fold = walk->fold;

    end_line(walk, false);
    blocks_add(walk->blocks, BLOCK_END, fold->level, "");
    walk->fold = fold->outer;
}

static void add_heading(struct walk *walk, const xmlNode *node, int level, bool folds)
{
    g_autofree char *text = html_text(node);
    const xmlNode *scope = scope_of(node);

    end_line(walk, false);
    if (walk->fold && walk->fold->scope == scope)
        close_fold(walk);
    level += nesting(walk);
    struct block *block = blocks_add(walk->blocks, BLOCK_HEADING, level, text);
    if (block && (walk->links || strchr(html_attribute(html_find(node, " a "), "href"), '/')))
        block->linked = text_count_letters(text);
    if (block && folds) {
        struct fold fold = {scope, level, walk->fold};
        walk->fold = g_memdup2(&fold, sizeof fold);
    }
}

static int heading_level(const xmlNode *node)
{
    if (html_is(node, HEADINGS))
        return node->name[1] - '0';
    if (!html_attribute_is(node, "role", " heading "))
        return 0;

    long level = strtol(html_attribute(node, "aria-level"), NULL, 10);
    return level >= 1 && level <= 6 ? level : 2;
}

static bool read_heading(struct walk *walk, const xmlNode *node)
{
    int level = heading_level(node);

    if (is_toggle(node)) {
        add_heading(walk, node, LEVEL_TOGGLE, true);
        return true;
    }
    if (!level || !is_short(node))
        return false;

    const xmlNode *control = html_find(node, " button a ");
    bool folds = control && is_toggle(control);
    add_heading(walk, node, folds ? LEVEL_TOGGLE : level, folds);
    return true;
}

/* A tab's name stands in a list, away from its panel. */
static void name_panel(struct walk *walk, const xmlNode *panel)
{
    const xmlAttr *id = xmlGetID(panel->doc, (xmlChar *)html_attribute(panel, "aria-labelledby"));

    if (!id || !id->parent || !html_attribute_is(id->parent->parent, "role", " tablist ") ||
        !is_short(id->parent))
        return;

    g_autofree char *name = html_text(id->parent);
    struct fold fold = {panel, nesting(walk) + LEVEL_TOGGLE, walk->fold};
    blocks_add(walk->blocks, BLOCK_HEADING, fold.level, name);
    walk->fold = g_memdup2(&fold, sizeof fold);
}

static bool is_bold(const xmlNode *node)
{
    return html_is(node, " b strong ") ||
           html_mentions(node, "style", " font-weight-bold font-weight-600 font-weight-700 ");
}

/* An address or a number that a customer can use is content, though it is a link. */
static bool leads_elsewhere(const xmlNode *node)
{
    const char *href = html_is(node, " a ") ? html_attribute(node, "href") : "";

    return *href && !g_str_has_prefix(href, "mailto:") && !g_str_has_prefix(href, "tel:");
}

static void add_address(struct walk *walk, const xmlNode *link)
{
    const char *href = html_attribute(link, "href");
    bool is_mail = g_str_has_prefix(href, "mailto:");
    g_autofree char *words = html_text(link);
    g_autofree char *address =
        is_mail ? g_strndup(href + 7, strcspn(href + 7, "?")) : g_strdup(href);

    bool is_wanted = is_mail ? walk->manner & (HTML_WITH_LINKS | HTML_PAGE)
                             : walk->manner & HTML_WITH_LINKS && g_str_has_prefix(href, "http");
    if (is_wanted && *words && !strcasestr(words, address))
        g_string_append_printf(walk->line, " (%s)", address);
}

/* Menus, tiles of products and rows of buttons: mostly links, and no sentence of their own. */
static void drop_if_links(GArray *blocks, guint from)
{
    int letters = 0, linked = 0;

    for (guint i = from; i < blocks->len; i++) {
        const struct block *block = blocks_at(blocks, i);
        int own = text_count_letters(block->text);
        if (block->kind == BLOCK_ROW || own - block->linked >= PROSE_LETTERS ||
            (block->kind == BLOCK_HEADING && (block->level == 1 || block->level >= LEVEL_TOGGLE)))
            return;
        letters += own;
        linked += block->linked;
    }
    if (linked * (blocks->len - from > 1 ? 2 : 1.25) > letters)
        g_array_set_size(blocks, from);
}

static void read_node(struct walk *walk, const xmlNode *node);

static void read_children(struct walk *walk, const xmlNode *node)
{
    bool is_item = html_is(node, " li "), is_pre = html_is(node, " pre ");
    bool bold = is_bold(node), is_link = leads_elsewhere(node);
    int items = walk->items;

    walk->items += is_item;
    walk->pres += is_pre;
    walk->bolds += bold;
    walk->links += is_link;
    for (const xmlNode *child = node->children; child; child = child->next) {
        read_node(walk, child);
        /* An accordion may be a list, but its answers are not items. */
        if (walk->fold && walk->fold->scope == node)
            walk->items = 0;
    }
    if (html_is(node, " a "))
        add_address(walk, node);
    if (html_is_block(node))
        end_line(walk, false);
    walk->items = items;
    walk->pres -= is_pre;
    walk->bolds -= bold;
    walk->links -= is_link;
}

static void read_element(struct walk *walk, const xmlNode *node)
{
    bool is_block = html_is_block(node), is_page = walk->manner & HTML_PAGE;

    if (is_block)
        end_line(walk, false);
    if ((html_is(node, " table ") && html_read_table(node, walk->blocks)) ||
        read_heading(walk, node) || (is_page && html_is(node, " button ")))
        return;
    if (is_page && html_attribute_is(node, "role", " tablist ") && is_short(node) &&
        html_count_letters(node, G_MAXINT) < MAX_BOLD_LETTERS && !html_find(node, " p "))
        return;

    guint first = walk->blocks->len;
    if (html_attribute_is(node, "role", " tabpanel "))
        name_panel(walk, node);
    read_children(walk, node);
    if (is_block && is_page)
        drop_if_links(walk->blocks, first);
    while (walk->fold && walk->fold->scope == node)
        close_fold(walk);
}

static void read_node(struct walk *walk, const xmlNode *node)
{
    if (html_is_unseen(node))
        return;
    if (node->type == XML_TEXT_NODE)
        (walk->pres ? add_preformatted : add_text)(walk, (const char *)node->content);
    else if (html_is(node, " br "))
        end_line(walk, true);
    else
        read_element(walk, node);
}

GArray *html_blocks(const xmlNode *root, enum html_manner manner)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct walk walk = {manner, blocks_new(), .pres = (manner & HTML_WITH_LINES) != 0,
                        .line = line};

    if (root)
        read_children(&walk, root);
    end_line(&walk, false);
    while (walk.fold)
        close_fold(&walk);
    return walk.blocks;
}
