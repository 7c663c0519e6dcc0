/* Where a word ends, and how it is spelt so that case, accents and apostrophes do not matter. */
#pragma once

#include <glib.h>
#include <stdbool.h>

static inline bool starts_with_letter(const char *text)
{
    return (guchar)*text < 0x80 ? g_ascii_isalpha(*text) : g_unichar_isalpha(g_utf8_get_char(text));
}

/* Past the first piece of a text that is not empty: its letters, its digits, or one other mark. */
const char *words_skip_piece(const char *text);

/* "Zoë's" gives "zoes". A mark that is no accent, such as a vowel in Hindi, stays. */
char *words_fold(const char *text);

/* "Don't e-mail Zoë" gives dont, e, mail, zoe. Reads no further than the first 200 words. */
GStrv words_split(const char *text);

/* Where the word stands among the space-separated words, or NULL. */
const char *words_find(const char *words, const char *word);

/* Whether a word from words_split() is one like "the" or "please", which has no subject in it. */
gboolean words_is_common(const char *word);
