/*
 * HTML as a tree, and the questions that its readers ask of a node. A `list` is words with a space
 * on either side of each. libxml2 limits the depth of a tree, and so that of any recursion.
 */
#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* With no `encoding`, the one that the document names. NULL if there is nothing to read. */
xmlDoc *html_parse(const char *bytes, size_t length, const char *encoding);

bool html_is(const xmlNode *node, const char *list);

/* Whether the element starts a new line. */
bool html_is_block(const xmlNode *node);

/* Whether a reader never sees its text. A folded panel counts as seen. */
bool html_is_unseen(const xmlNode *node);

/* The value, borrowed; "" where there is none. */
const char *html_attribute(const xmlNode *node, const char *name);
bool html_attribute_is(const xmlNode *node, const char *name, const char *list);

/*
 * Whether the attribute holds one of the listed phrases as whole words, however they are joined:
 * "site-header" is in "SITE_HEADER" and in "is-sticky siteHeader__inner".
 */
bool html_mentions(const xmlNode *node, const char *name, const char *list);

/* The next node of `root`'s tree in document order, or NULL. */
xmlNode *html_next(const xmlNode *node, const xmlNode *root, bool descend);

/* The first of `root`'s descendants with one of these tags, or NULL. */
xmlNode *html_find(const xmlNode *root, const char *list);

/* What a reader sees of the node, on one line. */
char *html_text(const xmlNode *node);

/* How many letters and digits a reader sees of it. Counting stops at `enough`. */
int html_count_letters(const xmlNode *node, int enough);
