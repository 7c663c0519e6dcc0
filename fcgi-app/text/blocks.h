/* A document as the run of blocks that its reader meets: headings, paragraphs, items and rows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum block_kind {
    BLOCK_TEXT,
    BLOCK_ITEM,
    BLOCK_ROW, /* "header: cell; header: cell" */
    BLOCK_HEADING,
    BLOCK_END, /* has no text: the headings of its level and below reach no further */
};

/* Levels 1 to 6 are HTML's. What stands inside an accordion's panel is LEVEL_NESTED lower. */
enum {
    LEVEL_TOGGLE = 7,
    LEVEL_BOLD,
    LEVEL_QUESTION,
    LEVEL_NESTED,
    LEVEL_CAPTION = 10000
};

struct block {
    enum block_kind kind;
    int level;
    char *text;
    bool continues; /* only a line break parts it from the block before */
    int linked;     /* how many of its letters lead to another page */
};

/* An array of struct block, which owns their texts. */
GArray *blocks_new(void);

/* Adds a copy of the text, on one line. Text with no letter or digit adds nothing: NULL. */
struct block *blocks_add(GArray *blocks, enum block_kind kind, int level, const char *text);

static inline struct block *blocks_at(const GArray *blocks, guint index)
{
    return &g_array_index(blocks, struct block, index);
}

/* Appends "header: cell" to a row. An empty cell adds nothing, and a header may be empty. */
void row_append(GString *row, const char *header, const char *cell);

/* A copy with each run of white space as one space, and without invisible characters. */
char *text_on_one_line(const char *text);

/* How many letters and digits the text has. */
int text_count_letters(const char *text);
