/* Walks a tree of HTML, and gives its blocks. */
#pragma once

#include "text/blocks.h"
#include "text/html_tree.h"

enum html_manner {
    HTML_WITH_LINKS = 1 << 0, /* a link's address follows its words, in brackets */
    HTML_WITH_LINES = 1 << 1, /* a line break in the source is one in the text */
    HTML_PAGE = 1 << 2,       /* bold lines are headings; buttons and runs of links are left out */
};

GArray *html_blocks(const xmlNode *root, enum html_manner manner);
