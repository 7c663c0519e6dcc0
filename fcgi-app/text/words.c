#include "text/words.h"

#include <string.h>

#include "text/wordlist.h"

#define MAX_WORDS 200
#define MAX_WORD_BYTES 48
#define FIRST_ACCENT 0x300
#define LAST_ACCENT 0x36F

static bool is_apostrophe(gunichar c)
{
    return c == '\'' || c == '`' || c == 0x2018 || c == 0x2019;
}

/* Most text is ASCII, which is spared the call. A byte that is not text gives no letter or mark. */
static gunichar char_at(const char *text)
{
    return (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char_validated(text, -1);
}

static bool is_combining(gunichar c)
{
    return c >= FIRST_ACCENT && g_unichar_ismark(c);
}

const char *words_skip_piece(const char *text)
{
    if (!starts_with_letter(text))
        return g_ascii_isdigit(*text) ? text + strspn(text, G_CSET_DIGITS) : g_utf8_next_char(text);
    do
        text = g_utf8_next_char(text);
    while (starts_with_letter(text) || is_combining(char_at(text)) ||
           (is_apostrophe(char_at(text)) && starts_with_letter(g_utf8_next_char(text))));
    return text;
}

char *words_fold(const char *text)
{
    /* Decomposing parts an accent from its letter. */
    g_autofree char *decomposed =
        g_str_is_ascii(text) ? NULL : g_utf8_normalize(text, -1, G_NORMALIZE_ALL);
    char *folded = decomposed ? g_utf8_strdown(decomposed, -1) : g_ascii_strdown(text, -1);
    char *out = folded;

    for (const char *at = folded; *at;) {
        gunichar c = char_at(at);

        if (is_apostrophe(c) || (c >= FIRST_ACCENT && c <= LAST_ACCENT))
            at = g_utf8_next_char(at);
        else
            *out++ = *at++;
    }
    *out = '\0';
    return folded;
}

static void end_word(GPtrArray *words, GString *word)
{
    if (word->len > 0)
        g_ptr_array_add(words, g_strdup(word->str));
    g_string_truncate(word, 0);
}

GStrv words_split(const char *text)
{
    g_autofree char *folded = words_fold(text);
    g_autoptr(GString) word = g_string_new(NULL);
    GPtrArray *words = g_ptr_array_new();

    for (const char *at = folded; *at && words->len < MAX_WORDS;
         at = g_utf8_find_next_char(at, NULL)) {
        gunichar c = char_at(at);

        if (is_combining(c))
            continue;
        if (!g_unichar_isalnum(c))
            end_word(words, word);
        else if (word->len < MAX_WORD_BYTES)
            g_string_append_unichar(word, c);
    }
    end_word(words, word);
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

/* The hottest loop of a turn. On words this short, strstr() spends its time setting up. */
const char *words_find(const char *words, const char *word)
{
    for (const char *at = words; *word && (at = strchr(at, *word)); at++) {
        size_t same = 1;

        if (at > words && at[-1] != ' ')
            continue;
        while (word[same] && word[same] == at[same])
            same++;
        if (!word[same] && (!at[same] || at[same] == ' '))
            return at;
    }
    return NULL;
}

gboolean words_is_common(const char *word)
{
    return wordlist_has("search", "common", word);
}
