#include "text/language.h"

#include <string.h>

#include "text/wordlist.h"

#define LIST "languages"
#define LEAST_WORDS 2

/* A word counts once, however often it is said. */
static int count_in(char **words, const char *group)
{
    int count = 0;

    for (; *words; words++)
        count += wordlist_has(LIST, group, *words) &&
                 !g_strv_contains((const char *const *)words + 1, *words);
    return count;
}

/* In English, any one or two plain letters may be a size, a model or an abbreviation. */
static bool has_unmistakable_word(char **words, const char *language)
{
    for (; *words; words++)
        if (wordlist_has(LIST, language, *words) && !wordlist_has(LIST, "also english", *words) &&
            (strlen(*words) > 2 || !g_str_is_ascii(*words)))
            return true;
    return false;
}

static bool is_in_another_script(const char *text)
{
    int balance = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);

        if (g_unichar_isalpha(c))
            balance += g_unichar_get_script(c) == G_UNICODE_SCRIPT_LATIN ? -1 : 1;
    }
    return balance > 0;
}

const char *language_foreign(const char *text)
{
    static const char *const languages[] = {"de", "es", "fr", "it", "nl", "pt"};
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);
    int most = MAX(count_in(words, "en"), LEAST_WORDS - 1);
    const char *likeliest = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        int count = count_in(words, languages[i]);

        if (count > most && has_unmistakable_word(words, languages[i])) {
            most = count;
            likeliest = languages[i];
        }
    }
    return is_in_another_script(text) ? "other" : likeliest;
}

bool language_mentions_person(const char *text)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);

    return count_in(words, "person") > 0;
}

bool language_is_english(const char *text)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);

    return count_in(words, "en") >= LEAST_WORDS;
}
