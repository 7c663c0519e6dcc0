/* Reads "in stock" and "sold out": as a statement in an answer, as a count in a source. */
#include "agent/facts/readers.h"
#include "agent/facts/stretch.h"

#define DENIAL_REACH 6

/* "Available" is `casual`: it need not be about stock at all. */
int read_availability(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at, out = phrase_end(tokens, at, "out of stock");

    if (!scan->finds_claims)
        return out ? scan_add(scan, (struct fact){FACT_QUANTITY, 0, .unit = UNIT_PIECE}, out) : 0;

    int plain = out ?: phrase_end(tokens, at, "in stock");
    int end = plain ?: phrase_end(tokens, at, "available");

    if (!end)
        return 0;

    int first = at;

    while (first > 0 && !token_ends_sentence(tokens, first - 1))
        first--;

    struct stretch lead = stretch_clause((struct stretch){tokens, first, at + 1}, at);
    bool is_denied = stretch_has(stretch_from(lead, at - DENIAL_REACH), "denial") ||
                     token_is(token_at(tokens, at - 1), "zero 0");

    if (stretch_has(lead, "condition") || stretch_has(lead, "admission") ||
        tokens_clause_has(tokens, at, "be moment case sure was were expected") ||
        (is_denied && !plain))
        return 0;
    return scan_add(scan, (struct fact){FACT_AVAILABILITY, !out != is_denied, .casual = !plain},
                    end);
}
