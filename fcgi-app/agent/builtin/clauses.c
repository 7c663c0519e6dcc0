#include "agent/builtin/clauses.h"

#include <string.h>

#include "agent/phrases.h"
#include "text/words.h"

#define LOOK_AHEAD_BYTES 40
#define MAX_CUTS 64

static GStrv words_ahead(const char *at)
{
    g_autofree char *ahead = g_strndup(at, LOOK_AHEAD_BYTES);
    g_autofree char *valid = g_utf8_make_valid(ahead, -1);

    return words_split(valid);
}

/* A chat has few capitals, so these cannot tell a sentence's end as they do in prose. */
static bool follows_sentence(const char *start, const char *at)
{
    if (at[-1] == '.')
        return !g_ascii_isdigit(at[1]) || at - start < 3 ||
               g_ascii_strncasecmp(at - 3, "no", 2) != 0;
    return *at == '\n' || strchr("?!;", at[-1]);
}

static bool precedes_request(const char *at)
{
    g_auto(GStrv) words = words_ahead(at);
    char **word = words;

    while (phrases_at(word, "joins"))
        word++;
    if (word == words && at[-1] != ',')
        return false;
    return phrases_at(word, "asks") || phrases_at(word, "also asks");
}

static void add_clause(GStrvBuilder *clauses, const char *start, const char *end)
{
    g_autofree char *clause = g_strstrip(g_strndup(start, end - start));
    g_auto(GStrv) words = words_split(clause);

    if (*words)
        g_strv_builder_add(clauses, clause);
}

GStrv clauses_split(const char *text)
{
    g_autoptr(GStrvBuilder) clauses = g_strv_builder_new();
    const char *start = text, *at = text;

    for (int cuts = 0; cuts < MAX_CUTS && (at = strpbrk(at, " \n")); at++) {
        if (at > start && (follows_sentence(start, at) || precedes_request(at))) {
            add_clause(clauses, start, at);
            start = at + 1;
            cuts++;
        }
    }
    add_clause(clauses, start, start + strlen(start));
    return g_strv_builder_end(clauses);
}
