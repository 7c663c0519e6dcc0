/*
 * Plain text and PDFs have no markup, only lines in places. This finds their headings, paragraphs
 * and tables, and writes them as HTML, so that one reader serves every kind of page.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A run of text on one line. Any unit will do; `top` grows downwards, from page to page too. */
struct piece {
    const char *text;
    double left, width, top, size;
    size_t bold_length; /* how many of its first bytes are bold */
};

typedef struct layout_sheet Sheet;

Sheet *sheet_new(void);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Pieces come in the order in which they are read. */
void sheet_add(Sheet *sheet, const struct piece *piece);

char *sheet_to_html(const Sheet *sheet);

char *plain_text_to_html(const char *text);
