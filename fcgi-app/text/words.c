/* Splits text into comparable words. */
#include "text/words.h"

#include <stdbool.h>

#include "text/wordlist.h"

#define MAX_WORDS 200
#define MAX_WORD_BYTES 48

static bool is_apostrophe(gunichar c)
{
    return c == '\'' || c == '`' || c == 0x2018 || c == 0x2019;
}

static void end_word(GPtrArray *words, GString *word)
{
    if (word->len > 0)
        g_ptr_array_add(words, g_strdup(word->str));
    g_string_truncate(word, 0);
}

GStrv words_split(const char *text)
{
    /* Decomposing parts an accent from its letter, to be skipped as a mark. */
    g_autofree char *decomposed =
        g_str_is_ascii(text) ? NULL : g_utf8_normalize(text, -1, G_NORMALIZE_ALL);
    g_autoptr(GString) word = g_string_new(NULL);
    GPtrArray *words = g_ptr_array_new();

    for (const char *at = decomposed ? decomposed : text; *at && words->len < MAX_WORDS;
         at = g_utf8_find_next_char(at, NULL)) {
        gunichar c = g_utf8_get_char_validated(at, -1);

        if (is_apostrophe(c) || g_unichar_ismark(c))
            continue;
        if (!g_unichar_isalnum(c))
            end_word(words, word);
        else if (word->len < MAX_WORD_BYTES)
            g_string_append_unichar(word, g_unichar_tolower(c));
    }
    end_word(words, word);
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

gboolean words_is_common(const char *word)
{
    return wordlist_has("search", "common", word);
}
