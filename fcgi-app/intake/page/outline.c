#include "intake/page/outline.h"

#include <string.h>

#include "base/text.h"

#define MAX_QUESTION_BYTES 200
#define MAX_DEPTH 8

static void drop_prefix(struct block *block, size_t length)
{
    memmove(block->text, block->text + length, strlen(block->text + length) + 1);
}

static bool ends_with_any(const char *text, const char *marks)
{
    return *text && strchr(marks, text[strlen(text) - 1]);
}

/* People type their own bullets. */
static void mark_item(struct block *block)
{
    static const char *const bullets[] = {"- ", "* ", "– ", "•", "·", "●", "▪", "◦", "✓", "✔"};

    for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++) {
        size_t length = strlen(bullets[i]);
        if (g_str_has_prefix(block->text, bullets[i])) {
            drop_prefix(block, length + (block->text[length] == ' '));
            block->kind = BLOCK_ITEM;
            block->continues = false;
            return;
        }
    }
}

/* A line that is one question, with text after it that is not another. */
static bool is_question(const GArray *blocks, guint index)
{
    const struct block *block = blocks_at(blocks, index);
    const struct block *next = index + 1 < blocks->len ? block + 1 : NULL;

    return block->kind == BLOCK_TEXT && ends_with_any(block->text, "?") &&
           strlen(block->text) < MAX_QUESTION_BYTES && !g_ascii_islower(*block->text) &&
           !text_matches(block->text, "\\w{3}[.!] ") && next && next->kind < BLOCK_HEADING &&
           !ends_with_any(next->text, "?");
}

/* One question may be rhetorical. Several make a list of questions and answers. */
static void mark_questions(GArray *blocks)
{
    int count = 0;

    for (guint i = 0; i < blocks->len; i++)
        count += is_question(blocks, i);
    for (guint i = 0; i < blocks->len; i++) {
        struct block *block = blocks_at(blocks, i);
        if (is_question(blocks, i) && (count > 1 || g_str_has_prefix(block->text, "Q:"))) {
            block->kind = BLOCK_HEADING;
            block->level = LEVEL_QUESTION;
        }
        bool is_answer =
            i > 0 && block[-1].kind == BLOCK_HEADING && ends_with_any(block[-1].text, "?");
        const char *label = block->kind == BLOCK_HEADING ? "Q" : is_answer ? "A" : NULL;
        if (label && *block->text == *label && block->text[1] && strchr(":.", block->text[1]) &&
            block->text[2] == ' ')
            drop_prefix(block, strlen("Q: "));
    }
}

/* Page builders use headings for large print. One that heads nothing and states something is text.
 */
static bool is_large_print(const GArray *blocks, guint index)
{
    const struct block *block = blocks_at(blocks, index);
    const struct block *next = index + 1 < blocks->len ? block + 1 : NULL;

    if (next && (next->kind < BLOCK_HEADING || next->level > block->level))
        return block->level < LEVEL_TOGGLE && text_matches(block->text, "^(\\S+ ){9,}\\S+[.!]$");
    return !ends_with_any(block->text, "?") && text_matches(block->text, "[\\d@]|^(\\S+ ){4}");
}

/* A line break may part the lines of an address, two sentences, or nothing at all. */
static const char *joint(const char *before, const char *after)
{
    return ends_with_any(before, ".,;:!?") || g_unichar_islower(g_utf8_get_char(after)) ? " "
                                                                                        : ", ";
}

static void add_passage(json_object *passages, const GPtrArray *headings, enum block_kind kind,
                        const char *text)
{
    static const char *const kinds[] = {[BLOCK_TEXT] = "text", "item", "row"};
    g_autoptr(GString) section = g_string_new(NULL);
    g_autofree char *heading = NULL;

    for (guint i = 0; i < headings->len; i++) {
        const char *name = ((const struct block *)headings->pdata[i])->text;
        if (heading)
            g_string_append_printf(section, "%s%s", section->len ? " > " : "", heading);
        g_free(heading);
        heading = g_strndup(name, strlen(name) - ends_with_any(name, ":"));
    }
    json_object_array_add(passages, json_texts("heading", heading, "section",
                                               section->len ? section->str : NULL, "kind",
                                               kinds[kind], "text", text, NULL));
}

json_object *outline_blocks(GArray *blocks)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    json_object *passages = json_object_new_array();

    for (guint i = 0; i < blocks->len; i++) {
        struct block *block = blocks_at(blocks, i);
        if (block->kind == BLOCK_TEXT)
            mark_item(block);
    }
    mark_questions(blocks);

    for (guint i = 0; i < blocks->len; i++) {
        struct block *block = blocks_at(blocks, i);
        if (block->kind == BLOCK_HEADING && is_large_print(blocks, i))
            block->kind = BLOCK_TEXT;
        if (block->kind >= BLOCK_HEADING) {
            while (headings->len &&
                   ((struct block *)headings->pdata[headings->len - 1])->level >= block->level)
                g_ptr_array_remove_index(headings, headings->len - 1);
            if (block->kind == BLOCK_HEADING && headings->len < MAX_DEPTH)
                g_ptr_array_add(headings, block);
            continue;
        }

        g_autoptr(GString) text = g_string_new(block->text);
        for (const struct block *next = block + 1;
             i + 1 < blocks->len && next->continues && next->kind == block->kind; i++, next++)
            g_string_append(g_string_append(text, joint(next[-1].text, next->text)), next->text);
        add_passage(passages, headings, block->kind, text->str);
    }
    return passages;
}
