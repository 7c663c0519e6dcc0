#include "intake/stock/lexicon.h"

#include "intake/stock/units.h"
#include "text/date.h"
#include "text/money.h"
#include "text/wordlist.h"

#define LIST "stock-commands"
#define MAX_PHRASE_WORDS 5

static const char *const groups[ROLE_COUNT] = {
    [ROLE_FILLER] = "filler",   [ROLE_BREAK] = "break",       [ROLE_BE] = "be",
    [ROLE_ADD] = "add",         [ROLE_FIND] = "find",         [ROLE_PUT] = "put",
    [ROLE_ARRIVE] = "arrive",   [ROLE_REMOVE] = "remove",     [ROLE_LOSE] = "lose",
    [ROLE_DROP] = "drop",       [ROLE_SELL] = "sell",         [ROLE_SHIP] = "ship",
    [ROLE_GIVE] = "give",       [ROLE_DELIVER] = "deliver",   [ROLE_RETURN] = "return",
    [ROLE_RECEIVE] = "receive", [ROLE_GET] = "get",           [ROLE_BUY] = "buy",
    [ROLE_FETCH] = "fetch",     [ROLE_TAKE] = "take",         [ROLE_MOVE] = "move",
    [ROLE_SET] = "set",         [ROLE_LEFT] = "left",         [ROLE_HAVE] = "have",
    [ROLE_WE_HAVE] = "we have", [ROLE_EMPTY] = "empty",       [ROLE_NO] = "no",
    [ROLE_ALL] = "all",         [ROLE_EXCEPT] = "except",     [ROLE_MORE] = "more",
    [ROLE_NEW] = "new",         [ROLE_FEWER] = "fewer",       [ROLE_IN] = "in",
    [ROLE_OUT] = "out",         [ROLE_OFF] = "off",           [ROLE_BACK] = "back",
    [ROLE_UP] = "up",           [ROLE_DENIAL] = "denial",     [ROLE_DOUBT] = "doubt",
    [ROLE_INTENT] = "intent",   [ROLE_VAGUE] = "vague",       [ROLE_ONE] = "one",
    [ROLE_OF] = "of",           [ROLE_TIMES] = "times",       [ROLE_EACH] = "each",
    [ROLE_AT] = "at",           [ROLE_FOR] = "for",           [ROLE_LABEL] = "label",
    [ROLE_TO] = "to",           [ROLE_FROM] = "from",         [ROLE_BY] = "by",
    [ROLE_ASIDE] = "aside",     [ROLE_BECAUSE] = "because",   [ROLE_WE] = "we",
    [ROLE_PLACE] = "place",     [ROLE_CUSTOMER] = "customer", [ROLE_SUPPLIER] = "supplier",
    [ROLE_SOMEONE] = "someone",
};

bool role_moves(enum role role)
{
    return role >= ROLE_ADD && role <= ROLE_MOVE;
}

bool role_is_verb(enum role role)
{
    return role >= ROLE_ADD && role <= ROLE_EMPTY;
}

static enum role role_of_phrase(const char *phrase)
{
    const char *group = wordlist_group_of(LIST, phrase);

    for (enum role role = 0; group && role < ROLE_COUNT; role++)
        if (!g_strcmp0(group, groups[role]))
            return role;
    return ROLE_UNKNOWN;
}

/* Of a word that the list does not hold. */
static enum role role_of_word(const Word *word)
{
    static const enum role units[] = {[UNIT_PIECES] = ROLE_PIECE,
                                      [UNIT_PACKS] = ROLE_PIECE,
                                      [UNIT_CASES] = ROLE_CASE,
                                      [UNIT_DOZENS] = ROLE_VAGUE,
                                      [UNIT_MEASURE] = ROLE_MEASURE};

    if (word->kind == WORD_NUMBER)
        return ROLE_NUMBER;
    if (money_currency(word->text))
        return ROLE_CURRENCY;
    if (word->kind == WORD_MARK)
        return *word->text == ',' || *word->text == '\n' ? ROLE_BREAK : ROLE_FILLER;
    return date_weekday(word->text) && word->text[3] ? ROLE_FILLER : units[unit_of(word->text)];
}

enum role lexicon_role(const GArray *words, size_t start, size_t limit, size_t *length)
{
    g_autoptr(GString) phrase = g_string_new(NULL);
    enum role found = ROLE_UNKNOWN;

    *length = 1;
    for (size_t i = start; i < MIN(limit, start + MAX_PHRASE_WORDS); i++) {
        g_string_append_printf(phrase, "%s%s", i > start ? " " : "", word_at(words, i)->text);

        enum role role = role_of_phrase(phrase->str);

        if (role != ROLE_UNKNOWN) {
            found = role;
            *length = i + 1 - start;
        }
    }
    return found ?: role_of_word(word_at(words, start));
}

enum role lexicon_mistyped(const char *word)
{
    for (const char *const *meant = wordlist_phrases(LIST, "often mistyped"); *meant; meant++)
        if (one_typo_apart(word, *meant))
            return role_of_phrase(*meant);
    return ROLE_UNKNOWN;
}
