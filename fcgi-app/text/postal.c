/* An address is the best-scoring run of words without conversational ones, such as "please". */
#include "text/postal.h"

#include <string.h>

#include "base/text.h"
#include "text/wordlist.h"
#include "text/words.h"

#define LIST "address"
#define MAX_ADDRESS_BYTES 300
#define LONGEST_FRAGMENT 3 /* in words */
#define SPACE " \t\r\n"
#define HOUSE_NUMBER "\\b\\d{1,5}[a-z]?\\b"

struct word {
    const char *start, *end; /* without the punctuation around it */
    char *key;               /* as words_fold() spells it */
    char mark;               /* what follows it: a space, a comma, a full stop and so on */
};

static void word_clear(void *word)
{
    g_free(((struct word *)word)->key);
}

static GArray *words_of(const char *text)
{
    GArray *words = g_array_new(TRUE, TRUE, sizeof(struct word));

    g_array_set_clear_func(words, word_clear);
    while (*(text += strspn(text, SPACE "\"("))) {
        struct word word = {text, text + strcspn(text, SPACE)};

        text = word.end;
        while (word.end > word.start && strchr(".,;:!?\")", word.end[-1]))
            word.end--;
        word.mark = word.end < text ? text[-1] : text[strspn(text, " \t\r")] == '\n' ? '\n' : ' ';

        g_autofree char *typed = g_strndup(word.start, word.end - word.start);

        word.key = words_fold(typed);
        g_array_append_val(words, word);
    }
    return words;
}

static bool is(const struct word *word, const char *group)
{
    return word->key && wordlist_has(LIST, group, word->key);
}

static bool has_digit(const struct word *word)
{
    return strpbrk(word->key, "0123456789") != NULL;
}

static bool is_capitalised(const struct word *word)
{
    return g_unichar_isupper(g_utf8_get_char(word->start));
}

static bool ends_sentence(const struct word *word)
{
    return strchr("!?:;", word->mark) || (word->mark == '.' && !is(word, "abbreviation"));
}

/* `previous` is NULL for the first word. In a text that is all capitals, they mark no name. */
static bool is_talk(const struct word *word, const struct word *previous, bool is_shouted)
{
    if (!*word->key || strchr(word->key, '@') || g_str_has_prefix(word->key, "ord-") ||
        (previous && g_str_equal(previous->key, "order") && previous->mark == ' ' &&
         has_digit(word)))
        return true;
    if (!is(word, "talk"))
        return false;
    if (is_shouted || !is_capitalised(word) || !word[1].key)
        return true;
    /* A name goes on with another, or with a postcode: "Well Lane", "ID 83702". */
    return !previous || ends_sentence(previous) || word->mark != ' ' ||
           !(is(word + 1, "street") || has_digit(word + 1));
}

/* "By the way" names no place. */
static bool may_be_name(const struct word *word, const struct word *first)
{
    bool is_noun = word > first && g_str_equal(word[-1].key, "the") && is(word, "street");

    return !has_digit(word) && (is_capitalised(word) || !(is(word, "link") || is_noun));
}

/* How much the words from `first` to `last` look like an address; 0 if not at all. */
static int likeness(const struct word *first, const struct word *last, bool is_awaited)
{
    bool has_number = false, has_street = false, has_parts = false, is_named = true;
    int names = 0;

    for (const struct word *word = first; word <= last; word++) {
        has_number |= has_digit(word);
        /* "The wrong house number on 26419" speaks of an address, and gives none. */
        has_street |= is(word, "street") && (word == last || !g_str_equal(word[1].key, "number"));
        has_parts |= word < last && word->mark != ' ';
        is_named &= is_capitalised(word) || has_digit(word) || is(word, "link");
        names += may_be_name(word, first);
    }

    int signs = has_number + has_street + has_parts + (is_named && names > 1);

    if (first >= last || names == 0 || last->end - first->start > MAX_ADDRESS_BYTES)
        return 0;
    return signs >= (is_awaited && last - first > 1 ? 1 : 2) ? signs : 0;
}

char *postal_find(const char *text, bool is_awaited)
{
    g_autoptr(GArray) all = words_of(text);
    g_autofree char *upper = g_utf8_strup(text, -1);
    const struct word *words = (struct word *)all->data, *run = words;
    bool is_shouted = g_str_equal(upper, text);
    char *best = NULL;
    int most = 1;

    for (const struct word *word = words; all->len && word->key; word++) {
        bool talks = is_talk(word, word > words ? word - 1 : NULL, is_shouted);

        if (!talks && !ends_sentence(word) && word[1].key)
            continue;

        const struct word *first = run, *end = talks ? word : word + 1;

        while (first < end && is(first, "link") && !is_capitalised(first))
            first++;
        while (first < end && is(end - 1, "link") && !is_capitalised(end - 1))
            end--;
        run = word + 1;

        /* Of two addresses, the new one comes last: "from 1 Old Road to 2 New Road". */
        int signs = first < end ? likeness(first, end - 1, is_awaited) : 0;
        bool is_denied = first > words && g_str_equal(first[-1].key, "not");

        if (signs >= most && !is_denied) {
            most = signs;
            g_free(best);
            best = g_strndup(first->start, end[-1].end - first->start);
        }
    }
    return best;
}

/* NULL if `address` does not have `wrong` as a word of its own. */
static char *with_word_replaced(const char *address, const char *wrong, const char *right)
{
    g_autofree char *quoted = g_regex_escape_string(wrong, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\b", quoted);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, address, G_REGEX_CASELESS, 0);

    return g_strv_length(parts) == 2 ? g_strjoinv(right, parts) : NULL;
}

/* Whether the line is "14 Elm St", and the address "12 Elm St, Leeds". */
static bool is_first_line_of(const char *line, const char *address)
{
    const char *street = line + strcspn(line, " ");

    return g_ascii_isdigit(*line) && *street && strcasestr(address, street);
}

/* "Flat 2" and "Low Street" are too little to stand for a whole address. */
static bool is_fragment(const char *address)
{
    g_autoptr(GArray) words = words_of(address);

    return words->len <= LONGEST_FRAGMENT && !strpbrk(address, ",\n");
}

char *postal_correct(const char *address, const char *text)
{
    g_autofree char *given = postal_find(text, false);

    if (given && !is_first_line_of(given, address))
        return is_fragment(given) ? NULL : g_steal_pointer(&given);

    g_autofree char *denied =
        text_find(text, "\\b(?:not|instead of) (?:number )?(" HOUSE_NUMBER ")");
    g_autofree char *wrong = denied ? g_strdup(denied) : text_find(address, HOUSE_NUMBER);
    g_autofree char *pattern =
        g_strdup_printf("(?<!order )(?<![#-])(?!%s\\b)" HOUSE_NUMBER, wrong ?: "0");
    g_autofree char *right = text_find(text, pattern);

    return wrong && right ? with_word_replaced(address, wrong, right) : NULL;
}
