#include "agent/facts/stances.h"

#include "search/terms.h"

#define REACH_OF_NO 3

static int find_denial(struct stretch stretch)
{
    int at;

    while ((at = stretch_find(stretch, "denial")) >= 0 &&
           token_is(token_glued(stretch.tokens, at + 1), "-"))
        stretch = stretch_from(stretch, at + 1);
    return at;
}

bool stretch_denies(struct stretch stretch)
{
    return find_denial(stretch) >= 0;
}

bool stretch_limits(struct stretch stretch)
{
    return stretch_denies(stretch) || stretch_has(stretch, "limitation");
}

/*
 * The part of a sentence that the denial at this token is about: the words after a "no", the clause
 * of a "not", and the clause before as well if it stands alone as in "batteries, not included".
 */
static struct stretch reach_of_denial(struct stretch sentence, int at)
{
    struct stretch clause = stretch_clause(sentence, at);

    if (token_is(token_at(sentence.tokens, at), "no"))
        return stretch_before(stretch_from(clause, at), at + 1 + REACH_OF_NO);
    if (at == clause.first && at > sentence.first &&
        token_at(sentence.tokens, at + 2)->type != TOKEN_WORD)
        clause.first = stretch_clause(sentence, at - 1).first;
    return clause;
}

static void add_sentence(Stances *stances, struct stretch sentence)
{
    enum stance limited = stretch_limits(sentence) ? STANCE_LIMITED : STANCE_NONE;
    int denial = find_denial(sentence);
    struct stretch denied = denial < 0 ? (struct stretch){0} : reach_of_denial(sentence, denial);

    STRETCH_FOREACH (at, sentence) {
        const struct token *token = token_at(sentence.tokens, at);
        enum stance stance = at >= denied.first && at < denied.end ? STANCE_DENIED : STANCE_SAID;

        if (token->type == TOKEN_WORD)
            g_hash_table_insert(
                stances, GUINT_TO_POINTER(term_of(token->text)),
                GUINT_TO_POINTER(stances_on(stances, token->text) | stance | limited));
    }
}

Stances *stances_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

void stances_add(Stances *stances, struct stretch text)
{
    int first = text.first;

    STRETCH_FOREACH (at, text) {
        if (at + 1 == text.end || token_ends_sentence(text.tokens, at)) {
            add_sentence(stances, (struct stretch){text.tokens, first, at + 1});
            first = at + 1;
        }
    }
}

enum stance stances_on(Stances *stances, const char *word)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(stances, GUINT_TO_POINTER(term_of(word))));
}
