#include "intake/stock/words.h"

#include <string.h>

#include "intake/stock/units.h"
#include "text/number.h"
#include "text/wordlist.h"

static char *fold(const char *start, const char *end)
{
    g_autofree char *lower = g_utf8_strdown(start, end - start);
    g_autofree char *decomposed = g_utf8_normalize(lower, -1, G_NORMALIZE_ALL);
    GString *text = g_string_new(NULL);

    for (const char *at = decomposed; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool is_accent = c >= 0x300 && c <= 0x36f;

        if (!is_accent && c != '\'' && c != 0x2019)
            g_string_append_unichar(text, c);
    }

    const char *group = wordlist_group_of("product-names", text->str);
    const char *usual = group && *group == '=' ? group + 1 : unit_symbol(text->str);

    if (usual)
        g_string_assign(text, usual);
    return g_string_free(text, FALSE);
}

static const char *end_of_letters(const char *at)
{
    for (;; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool is_apostrophe = (c == '\'' || c == 0x2019) && g_ascii_isalpha(*g_utf8_next_char(at));

        if (!g_unichar_isalpha(c) && !g_unichar_ismark(c) && !is_apostrophe)
            return at;
    }
}

static const char *read_word(const char *at, bool follows_number, Word *word)
{
    gunichar c = g_utf8_get_char(at);
    struct number number = number_read(at, '.');

    if (number.length > 0) {
        word->kind = WORD_NUMBER;
        word->value = number.value;
        word->text = number_format(word->value);
        return at + number.length;
    }

    const char *end = g_unichar_isalpha(c) ? end_of_letters(at) : g_utf8_next_char(at);
    word->text = follows_number && (c == '"' || c == 0x201d || c == 0x2033) ? g_strdup("inch")
                                                                            : fold(at, end);
    word->kind = g_unichar_isalpha(g_utf8_get_char(word->text)) ? WORD_LETTERS : WORD_MARK;
    word->capital = g_unichar_isupper(c);
    return end;
}

static void word_clear(void *word)
{
    g_free(((Word *)word)->text);
}

static const char *text_at(void *words, int index)
{
    return index < (int)((GArray *)words)->len ? word_at((GArray *)words, index)->text : "";
}

static void join_spelled_numbers(GArray *words)
{
    struct word_source source = {text_at, words};

    for (int i = 0; i < (int)words->len; i++) {
        Word *first = word_at(words, i);
        struct spelled_number number = first->kind == WORD_NUMBER
                                           ? number_read_after(source, i + 1, first->value)
                                           : number_read_spelled(source, i);

        if (number.end == 0 || number.is_ordinal)
            continue;
        first->kind = WORD_NUMBER;
        first->value = number.value;
        first->end = word_at(words, number.end - 1)->end;
        g_free(first->text);
        first->text = number_format(first->value);
        g_array_remove_range(words, i + 1, number.end - i - 1);
    }
}

GArray *words_from(const char *text)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));

    g_array_set_clear_func(words, word_clear);
    for (const char *at = text; at && *at;) {
        gunichar c = g_utf8_get_char(at);

        if (c != '\n' && (g_unichar_isspace(c) || g_unichar_iszerowidth(c))) {
            at = g_utf8_next_char(at);
            continue;
        }
        const Word *last = words->len ? word_at(words, words->len - 1) : NULL;
        Word word = {.start = at - text, .glued = last && text + last->end == at};

        at = read_word(at, last && word.glued && last->kind == WORD_NUMBER, &word);
        word.end = at - text;
        g_array_append_val(words, word);
    }
    join_spelled_numbers(words);
    return words;
}

bool word_is(const GArray *words, size_t index, const char *text)
{
    return index < words->len && g_str_equal(word_at(words, index)->text, text);
}

char *words_slice(const char *source, const GArray *words, size_t from, size_t to)
{
    size_t start = word_at(words, from)->start;

    return g_strndup(source + start, word_at(words, to - 1)->end - start);
}
