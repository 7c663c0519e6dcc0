/* Tries the readers at each token, from the most specific to the least. */
#include "agent/facts/readers.h"

Scan *scan_new(bool finds_claims)
{
    Scan *scan = g_new0(Scan, 1);

    scan->tokens = tokens_new();
    scan->facts = g_array_sized_new(false, false, sizeof(struct fact), 8);
    scan->finds_claims = finds_claims;
    return scan;
}

void scan_free(Scan *scan)
{
    tokens_free(scan->tokens);
    g_array_unref(scan->facts);
    g_free(scan);
}

/* "1." and "2)" number a list only while they count up, so "90." is still a figure. */
static int read_list_marker(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at, number = digits_value(token_at(tokens, at), 1, 2);

    if (number < 1 || number > scan->list_items + 1)
        return 0;

    const struct token *before = token_at(tokens, at - 1);
    bool opens_line = at == 0 || token_is(before, "\n # > |");
    bool opens_clause = token_is(before, ". : ; , ! ? ( and or then");
    bool labelled = token_is(before, "step option");
    bool marked =
        token_is(token_glued(tokens, at + 1), ". )") && !token_glued(tokens, at + 2)->type;

    /* "In stock: 1." ends its line, where a list's item would go on. */
    if (!labelled &&
        !(marked && (opens_line || (opens_clause && token_at(tokens, at + 2)->type == TOKEN_WORD))))
        return 0;
    if (!tokens->starved)
        scan->list_items = MAX(scan->list_items, number);
    return at + 1;
}

static int read_phrase(Scan *scan)
{
    static int (*const readers[])(Scan *) = {
        read_address,   read_list_marker, read_calendar,     read_phone, read_measure,
        read_reference, read_number,      read_availability, read_claim,
    };

    if (token_at(scan->tokens, scan->at)->type == TOKEN_MARK)
        return read_measure(scan) ?: scan->at + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        int end = readers[i](scan);

        if (end || scan->tokens->starved)
            return end;
    }
    return scan->at + 1;
}

bool scan_step(Scan *scan)
{
    guint known = scan->facts->len;

    if (scan->at >= (int)scan->tokens->list->len)
        return false;
    scan->tokens->starved = false;
    scan->numeral = numeral_at(scan->tokens, scan->at);

    int end = read_phrase(scan);

    if (scan->tokens->starved) {
        g_array_set_size(scan->facts, known);
        return false;
    }
    scan->at = end;
    return true;
}

Scan *scan_text(const char *text)
{
    Scan *scan = scan_new(false);

    tokens_append(scan->tokens, text, -1);
    tokens_end(scan->tokens);
    while (scan_step(scan))
        continue;
    return scan;
}
