/* Reads "in stock" and "sold out": as a statement in an answer, as a count in a source. */
#include "agent/facts/readers.h"

#define ADVERBS "currently now still also back indeed unfortunately temporarily presently sadly"
#define DENIALS "not no longer isn't aren't"
#define VERBS "is are isn't aren't"
#define MOST_BETWEEN 4

/* The token after the phrase, or 0. */
static int phrase_end(Tokens *tokens, int at)
{
    const struct token *word = token_at(tokens, at);

    if (token_is(word, "sold"))
        return token_is(token_at(tokens, at + 1), "out") ? at + 2 : 0;
    if (token_is(word, "out") && token_is(token_at(tokens, at + 1), "of"))
        return token_is(token_at(tokens, at + 2), "stock") ? at + 3 : 0;
    return token_is(word, "in") && token_is(token_at(tokens, at + 1), "stock") ? at + 2 : 0;
}

static int read_statement(Scan *scan, bool in_stock)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at;
    bool is_denied = false, has_verb = false;

    while (at > scan->at - MOST_BETWEEN && !has_verb &&
           token_is(token_at(tokens, at - 1), ADVERBS " " DENIALS " " VERBS)) {
        at--;
        is_denied |= token_is(token_at(tokens, at), DENIALS);
        has_verb = token_is(token_at(tokens, at), VERBS);
    }
    if (!(has_verb || token_is(token_at(tokens, at - 1), "it's they're")) ||
        tokens_clause_has(tokens, at, CONDITIONS " soon moment case sure"))
        return 0;

    int end = phrase_end(tokens, scan->at);
    struct fact fact = {FACT_AVAILABILITY, in_stock != is_denied, .subject_end = at};

    return end ? scan_add(scan, fact, end) : 0;
}

int read_availability(Scan *scan)
{
    const struct token *word = token_at(scan->tokens, scan->at);

    if (!token_is(word, "in out sold"))
        return 0;
    if (scan->finds_claims)
        return read_statement(scan, token_is(word, "in"));

    int end = token_is(word, "in") ? 0 : phrase_end(scan->tokens, scan->at);

    return end ? scan_add(scan, (struct fact){FACT_QUANTITY, 0, .unit = UNIT_PIECE}, end) : 0;
}
