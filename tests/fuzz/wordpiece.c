/* Any text is cut into pieces of the vocabulary, and into no more than there is room for. */
#include <glib/gstdio.h>
#include <stdint.h>
#include <unistd.h>

#include "search/bert/wordpiece.h"

#define ROOM 32

/* Each letter, as a word and as a word's continuation, and numbers to fill it up. */
static Wordpiece *make_vocabulary(void)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autofree char *path = NULL;

    for (int i = 0; i < PIECE_COUNT; i++) {
        if (i < 52)
            g_string_append_printf(lines, "%s%c\n", i % 2 ? "##" : "", 'a' + i / 2);
        else
            g_string_append_printf(lines, "%d\n", i);
    }
    close(g_file_open_tmp(NULL, &path, NULL));
    g_file_set_contents(path, lines->str, -1, NULL);

    Wordpiece *vocabulary = wordpiece_open(path, NULL);

    g_unlink(path);
    return vocabulary;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Wordpiece *vocabulary;
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    int ids[ROOM];

    vocabulary = vocabulary ?: make_vocabulary();

    size_t count = wordpiece_cut(vocabulary, text, ids, ROOM);

    g_assert(count <= ROOM);
    for (size_t i = 0; i < count; i++)
        g_assert(ids[i] >= 0 && ids[i] < PIECE_COUNT);
    return 0;
}
