#include "agent/phrases.h"

#include <string.h>

#include "text/email.h"
#include "text/wordlist.h"
#include "text/words.h"

#define LIST "dialogue"

int phrases_at(char **words, const char *group)
{
    return wordlist_match(LIST, group, words);
}

static GStrv words_beside_addresses(const char *text)
{
    g_autofree char *rest = email_blank_out(text);

    return words_split(rest);
}

bool phrases_occur(const char *text, const char *group)
{
    g_auto(GStrv) words = words_beside_addresses(text);

    return wordlist_occurs(LIST, group, words);
}

bool phrases_ask(const char *text)
{
    g_auto(GStrv) words = words_split(text);
    char **word = words;

    while (phrases_at(word, "opener"))
        word += phrases_at(word, "opener");
    /* "If she doesn't like it, can it go back" */
    if (*word && g_str_equal(*word, "if"))
        while (*word && !phrases_at(word, "asks"))
            word++;
    return strchr(text, '?') || phrases_at(word, "asks");
}

GStrv phrases_subject(const char *text, const char *usual)
{
    g_auto(GStrv) words = words_beside_addresses(text);
    g_autoptr(GStrvBuilder) subject = g_strv_builder_new();

    for (char **word = words; *word; word++)
        if (!words_is_common(*word) && !g_ascii_isdigit(**word) &&
            !(usual && wordlist_has(LIST, usual, *word)))
            g_strv_builder_add(subject, *word);
    return g_strv_builder_end(subject);
}

bool phrases_have_subject(const char *text, const char *usual)
{
    g_auto(GStrv) subject = phrases_subject(text, usual);

    return *subject != NULL;
}
