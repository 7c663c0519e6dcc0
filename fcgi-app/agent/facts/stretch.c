#include "agent/facts/stretch.h"

#include <string.h>

#include "text/wordlist.h"
#include "text/words.h"

#define LIST "answers"

static int match_phrase(Tokens *tokens, int at, const char *phrase)
{
    for (;; at++) {
        const char *word = token_at(tokens, at)->text;
        size_t length = strlen(word);

        if (!length || strncmp(phrase, word, length) != 0)
            return 0;
        if (phrase[length] != ' ')
            return phrase[length] ? 0 : at + 1;
        phrase += length + 1;
    }
}

static int match_any(Tokens *tokens, int at, const char *const *phrases)
{
    char initial = *token_at(tokens, at)->text;
    int end = 0;

    for (; *phrases && !end; phrases++)
        end = **phrases == initial ? match_phrase(tokens, at, *phrases) : 0;
    return end;
}

int phrase_end(Tokens *tokens, int at, const char *group)
{
    return match_any(tokens, at, wordlist_phrases(LIST, group));
}

int stretch_find(struct stretch stretch, const char *group)
{
    const char *const *phrases = wordlist_phrases(LIST, group);

    STRETCH_FOREACH (at, stretch) {
        if (match_any(stretch.tokens, at, phrases))
            return at;
    }
    return -1;
}

bool stretch_has(struct stretch stretch, const char *group)
{
    return stretch_find(stretch, group) >= 0;
}

struct stretch stretch_before(struct stretch stretch, int at)
{
    return (struct stretch){stretch.tokens, stretch.first, MIN(at, stretch.end)};
}

struct stretch stretch_from(struct stretch stretch, int at)
{
    return (struct stretch){stretch.tokens, MAX(at, stretch.first), stretch.end};
}

/* Not the comma of 1,299 or the hyphen of e-mail. */
static bool ends_clause(Tokens *tokens, int at)
{
    const struct token *token = token_at(tokens, at);

    if (token->type != TOKEN_MARK)
        return wordlist_has(LIST, "clause end", token->text);
    return token_is(token, ", ; 、") && token_glued(tokens, at + 1)->type != TOKEN_DIGITS;
}

struct stretch stretch_clause(struct stretch sentence, int at)
{
    struct stretch clause = {sentence.tokens, at, at + 1};

    while (clause.first > sentence.first && !ends_clause(sentence.tokens, clause.first - 1))
        clause.first--;
    while (clause.end < sentence.end && !ends_clause(sentence.tokens, clause.end - 1))
        clause.end++;
    return clause;
}

bool stretch_asks(struct stretch stretch)
{
    return token_is(token_at(stretch.tokens, stretch.end - 1), "? ؟");
}

struct stretch stretch_of(Tokens *tokens)
{
    return (struct stretch){tokens, 0, (int)tokens->list->len};
}

bool token_ends_sentence(Tokens *tokens, int at)
{
    const struct token *token = token_at(tokens, at);

    return token_is(token, "\n 。 ! ? ؟") ||
           (token_is(token, ".") && token_glued(tokens, at + 1)->type != TOKEN_WORD &&
            token_glued(tokens, at + 1)->type != TOKEN_DIGITS);
}

bool token_has_subject(const struct token *token)
{
    return token->type == TOKEN_WORD && token->text[1] && !words_is_common(token->text) &&
           !wordlist_has(LIST, "neutral", token->text) &&
           !wordlist_has(LIST, "denial", token->text);
}
