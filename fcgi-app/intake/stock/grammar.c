#include "intake/stock/grammar.h"

#include <string.h>

#include "text/wordlist.h"

#define MAX_ATOM 32

void places_add(struct places *places, size_t place)
{
    places->bits[place / 64] |= (guint64)1 << place % 64;
}

bool places_have(const struct places *places, size_t place)
{
    return places->bits[place / 64] >> place % 64 & 1;
}

/* Adds `more` to the places, and returns those that were not there yet. */
static struct places merge(struct places *places, struct places more)
{
    for (size_t i = 0; i < G_N_ELEMENTS(places->bits); i++) {
        more.bits[i] &= ~places->bits[i];
        places->bits[i] |= more.bits[i];
    }
    return more;
}

static bool is_empty(struct places places)
{
    return memcmp(&places, &(struct places){0}, sizeof places) == 0;
}

static bool is_spelled(const Token *token, const char *phrase)
{
    for (const Word *word = token->word;; word++, phrase++) {
        size_t length = strcspn(phrase, "_");

        if (strlen(word->text) != length || strncmp(word->text, phrase, length) != 0)
            return false;
        phrase += length;
        if (!*phrase || word->end == token->end)
            return !*phrase && word->end == token->end;
    }
}

static bool fits(const Token *token, const char *atom)
{
    enum role role = token->role;

    if (*atom == '\'')
        return role != ROLE_PRODUCT && is_spelled(token, atom + 1);
    if (g_str_equal(atom, "word"))
        return role != ROLE_PRODUCT && role != ROLE_NUMBER && role != ROLE_BREAK &&
               role != ROLE_DOUBT && role != ROLE_DENIAL && role != ROLE_VAGUE;
    return is_kind(token, atom);
}

/* NOLINTBEGIN(misc-no-recursion): groups nest, and none holds itself. */
static struct places match_atom(const GPtrArray *tokens, char *atom, struct places from)
{
    struct places to = {0};

    if (*atom == '<')
        return grammar_match(tokens, g_strdelimit(atom + 1, ">", '\0'), from);
    for (size_t i = 0; i < G_N_ELEMENTS(from.bits); i++)
        for (guint64 rest = from.bits[i]; rest; rest &= rest - 1) {
            size_t place = 64 * i + __builtin_ctzll(rest);

            if (place < tokens->len && fits(tokens->pdata[place], atom))
                places_add(&to, place + 1);
        }
    return to;
}

static struct places match_choice(const GPtrArray *tokens, const char *at, const char *end,
                                  struct places from)
{
    struct places to = {0};

    for (size_t length; at < end; at += length + 1) {
        char atom[MAX_ATOM];

        length = strcspn(at, "|?* ");
        g_strlcpy(atom, at, MIN(length + 1, sizeof atom));
        merge(&to, match_atom(tokens, atom, from));
    }
    return to;
}

static struct places match_pattern(const GPtrArray *tokens, const char *item, struct places places)
{
    while (*item && !is_empty(places)) {
        const char *end = item + strcspn(item, "?* ");
        struct places next = match_choice(tokens, item, end, places);

        if (*end == '?')
            merge(&places, next);
        else if (*end != '*')
            places = next;
        while (*end == '*' && !is_empty(next = merge(&places, next)))
            next = match_choice(tokens, item, end, next);
        item = end + strspn(end, "?* ");
    }
    return places;
}

struct places grammar_match(const GPtrArray *tokens, const char *group, struct places from)
{
    struct places to = {0};

    for (const char *const *pattern = wordlist_phrases("stock-grammar", group); *pattern; pattern++)
        merge(&to, match_pattern(tokens, *pattern, from));
    return to;
}
/* NOLINTEND(misc-no-recursion) */
