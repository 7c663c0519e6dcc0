#include "intake/stock/words.h"

#include "text/number.h"
#include "text/units.h"
#include "text/wordlist.h"
#include "text/words.h"

/* Folded, and in the one spelling that stands for all: "kg" for "Kilos". */
static char *respell(const char *start, const char *end)
{
    g_autofree char *piece = g_strndup(start, end - start), *word = words_fold(piece);
    const char *group = wordlist_group_of("product-names", word);

    return g_strdup(group && *group == '=' ? group + 1 : unit_symbol(word) ?: word);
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

    const char *end = words_skip_piece(at);
    word->text = follows_number && (c == '"' || c == 0x201d || c == 0x2033) ? g_strdup("inch")
                                                                            : respell(at, end);
    word->kind = starts_with_letter(word->text) ? WORD_LETTERS : WORD_MARK;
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
