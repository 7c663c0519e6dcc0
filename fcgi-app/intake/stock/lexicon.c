#include "intake/stock/lexicon.h"

#include <string.h>

#include "text/date.h"
#include "text/money.h"
#include "text/speller.h"
#include "text/units.h"
#include "text/wordlist.h"

#define LIST "stock-commands"
#define MAX_PHRASE_WORDS 5

static const char *const roles[ROLE_OTHER] = {
    [ROLE_UNKNOWN] = "unknown",   [ROLE_PRODUCT] = "product", [ROLE_NUMBER] = "number",
    [ROLE_FILLER] = "filler",     [ROLE_BREAK] = "break",     [ROLE_VERB] = "verb",
    [ROLE_HANDOVER] = "handover", [ROLE_STATE] = "state",     [ROLE_PARTY] = "party",
    [ROLE_DENIAL] = "denial",     [ROLE_DOUBT] = "doubt",     [ROLE_VAGUE] = "vague",
    [ROLE_ONE] = "one",           [ROLE_PIECE] = "piece",     [ROLE_CASE] = "case",
    [ROLE_MEASURE] = "measure",   [ROLE_OF] = "of",           [ROLE_TIMES] = "times",
    [ROLE_EACH] = "each",         [ROLE_AT] = "at",           [ROLE_CURRENCY] = "currency",
    [ROLE_FOR] = "for",           [ROLE_LABEL] = "label",
};

bool role_is_verb(enum role role)
{
    return role >= ROLE_VERB && role <= ROLE_STATE;
}

enum role group_role(const char *group)
{
    size_t length = strcspn(group, " ");
    enum role role = 0;

    while (role < ROLE_OTHER && (strncmp(group, roles[role], length) != 0 || roles[role][length]))
        role++;
    return role;
}

const char *group_kind(const char *group)
{
    const char *space = strchr(group, ' ');

    return space ? space + 1 : group;
}

/* Of a word that the list does not hold. */
static const char *group_of_word(const Word *word)
{
    static const char *const units[] = {
        [UNIT_NONE] = "unknown", [UNIT_PIECES] = "piece", [UNIT_PACKS] = "piece",
        [UNIT_CASES] = "case",   [UNIT_DOZENS] = "vague", [UNIT_MEASURE] = "measure"};

    if (word->kind == WORD_NUMBER)
        return "number";
    if (money_currency(word->text))
        return "currency";
    if (word->kind == WORD_MARK)
        return *word->text == ',' || *word->text == '\n'                              ? "break"
               : g_unichar_type(g_utf8_get_char(word->text)) == G_UNICODE_MATH_SYMBOL ? "vague"
                                                                                      : "filler";
    return date_weekday(word->text) && word->text[3] ? "filler" : units[unit_of(word->text)];
}

const char *lexicon_group(const GArray *words, size_t start, size_t limit, size_t *length)
{
    g_autoptr(GString) phrase = g_string_new(NULL);
    const char *found = NULL;

    *length = 1;
    for (size_t i = start; i < MIN(limit, start + MAX_PHRASE_WORDS); i++) {
        g_string_append_printf(phrase, "%s%s", i > start ? " " : "", word_at(words, i)->text);

        const char *group = wordlist_group_of(LIST, phrase->str);

        if (group) {
            found = group;
            *length = i + 1 - start;
        }
    }
    return found ?: group_of_word(word_at(words, start));
}

const char *lexicon_mistyped(const char *word)
{
    for (const char *const *meant = wordlist_phrases(LIST, "often mistyped"); *meant; meant++)
        if (one_typo_apart(word, *meant))
            return wordlist_group_of(LIST, *meant);
    return "unknown";
}
