#include "text/blocks.h"

#include <string.h>

static void clear_block(void *block)
{
    g_free(((struct block *)block)->text);
}

GArray *blocks_new(void)
{
    GArray *blocks = g_array_new(false, true, sizeof(struct block));

    g_array_set_clear_func(blocks, clear_block);
    return blocks;
}

struct block *blocks_add(GArray *blocks, enum block_kind kind, int level, const char *text)
{
    if (kind != BLOCK_END && !text_count_letters(text))
        return NULL;

    struct block block = {kind, level, text_on_one_line(text)};
    g_array_append_val(blocks, block);
    return blocks_at(blocks, blocks->len - 1);
}

void row_append(GString *row, const char *header, const char *cell)
{
    if (!*cell)
        return;
    if (row->len)
        g_string_append(row, "; ");
    if (*header)
        g_string_append_printf(row, "%s%s ", header, g_str_has_suffix(header, ":") ? "" : ":");
    g_string_append(row, cell);
}

/* Icon fonts draw with private characters. The joiner is kept, since emoji and scripts need it. */
static bool is_invisible(gunichar letter)
{
    GUnicodeType type = g_unichar_type(letter);

    return type == G_UNICODE_CONTROL || type == G_UNICODE_PRIVATE_USE ||
           (type == G_UNICODE_FORMAT && letter != 0x200D);
}

char *text_on_one_line(const char *text)
{
    GString *line = g_string_sized_new(strlen(text));
    bool gap = false;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        if (g_unichar_isspace(letter)) {
            gap = line->len > 0;
        } else if (!is_invisible(letter)) {
            if (gap)
                g_string_append_c(line, ' ');
            g_string_append_unichar(line, letter);
            gap = false;
        }
    }
    return g_string_free(line, false);
}

int text_count_letters(const char *text)
{
    int count = 0;

    for (; *text; text = g_utf8_next_char(text))
        count += g_unichar_isalnum(g_utf8_get_char(text));
    return count;
}
