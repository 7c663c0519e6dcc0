/* Reads what must match letter for letter: references, codes, phone numbers, links, addresses. */
#include <string.h>

#include "agent/facts/readers.h"

#define OWN_PREFIXES "ord tkt esc"
#define FEWEST_PHONE_DIGITS 7
#define MOST_PHONE_TOKENS 16

static enum role role_of_label(const struct token *word)
{
    return token_is(word, WORDS("${order}"))      ? ROLE_ORDER
           : token_is(word, WORDS("${tracking}")) ? ROLE_TRACKING
           : token_is(word, WORDS("${ticket}"))   ? ROLE_TICKET
           : token_is(word, WORDS("${contact}"))  ? ROLE_CONTACT
           : token_is(word, WORDS("${code}"))     ? ROLE_CODE
                                                  : ROLE_UNKNOWN;
}

/* Only a label right before the reference counts: not "order" in "tracking for your order is". */
static enum role role_before(Tokens *tokens, int at)
{
    int i = at - 1;
    bool says_code = false;

    for (; i > at - 7 && token_is(token_at(tokens, i), WORDS("${after a label} : # . ( [ \" '"));
         i--) {
        if (token_is(token_at(tokens, i), ".") && !token_is(token_at(tokens, i - 1), "no tel"))
            return ROLE_UNKNOWN;
        says_code |= token_is(token_at(tokens, i), "code");
    }
    /* "The order with the number 1021". */
    while (i < at - 1 && token_is(token_at(tokens, i), "with the"))
        i--;
    if (!token_is(token_at(tokens, i), "order") && token_is(token_at(tokens, i + 1), "with the"))
        return says_code ? ROLE_CODE : ROLE_UNKNOWN;

    int owner = i - 1 - token_is(token_at(tokens, i - 1), "your the this that my");
    bool is_aside = token_is(token_at(tokens, owner), "for of on track") &&
                    token_is(token_at(tokens, i + 1), "is : (");
    enum role role = is_aside ? ROLE_UNKNOWN : role_of_label(token_at(tokens, i));

    if (role)
        return role;
    return says_code && !token_is(token_at(tokens, i), WORDS("${not a discount}")) ? ROLE_CODE
                                                                                   : ROLE_UNKNOWN;
}

static const char *past(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

int read_address(Scan *scan)
{
    const struct token *token = token_at(scan->tokens, scan->at);
    struct fact fact = {FACT_EMAIL, .key = token->text};

    if (token->type == TOKEN_EMAIL) {
        fact.role = role_before(scan->tokens, scan->at);
    } else if (token->type == TOKEN_LINK) {
        const char *link = past(past(past(token->text, "https://"), "http://"), "www.");

        fact.kind = FACT_LINK;
        fact.key = g_string_chunk_insert_len(scan->tokens->texts, link,
                                             strlen(link) - g_str_has_suffix(link, "/"));
    } else {
        return 0;
    }
    return scan_add(scan, fact, scan->at + 1);
}

static bool is_alphanumeric(const struct token *token)
{
    return token->type == TOKEN_WORD || token->type == TOKEN_DIGITS;
}

/* Digits in groups: +1 (555) 010-4477, 555.010.4477, 9400 1000 0000. */
int read_phone(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *first = token_at(tokens, scan->at);
    size_t digits = 0, groups = 0;
    int end = 0;

    if (first->type != TOKEN_DIGITS)
        return 0;
    for (int i = scan->at; i < scan->at + MOST_PHONE_TOKENS; i++) {
        const struct token *token = token_at(tokens, i);

        if (token->type == TOKEN_DIGITS) {
            /* A long number is whole: what follows after a space is something else. */
            if (token_glued(tokens, i + 1)->type == TOKEN_WORD ||
                (groups == 1 && digits >= 6 && !token->glued))
                break;
            digits += strlen(token->text);
            groups++;
            end = i + 1;
        } else if (!(token_is(token, "( - .") && token_glued(tokens, i + 1)->type == TOKEN_DIGITS &&
                     (digits < 6 || token->glued)) &&
                   !(token_is(token, ")") && digits < 6)) {
            break;
        }
    }

    /* 1000-2000 is a range and 12999.00 a decimal, where 555-0142 is a phone number. */
    bool is_figure = groups == 2 && token_glued(tokens, scan->at + 1)->type == TOKEN_MARK &&
                     (token_is(token_at(tokens, scan->at + 1), ".") ||
                      strlen(first->text) == strlen(token_at(tokens, end - 1)->text));

    if (groups < 2 || digits < FEWEST_PHONE_DIGITS || is_figure)
        return 0;

    int start = scan->at - token_is(token_at(tokens, scan->at - 1), "+");

    return scan_add(scan,
                    (struct fact){FACT_REFERENCE, .key = tokens_join(tokens, scan->at, end),
                                  .role = role_before(tokens, start)},
                    end);
}

/* A hyphen joins the parts of ORD-4829 or WH-1000XM5, but not those of "X15-compatible". */
static int skip_run(Tokens *tokens, int at)
{
    bool is_own = token_is(token_at(tokens, at), OWN_PREFIXES);
    int end = at + 1;

    for (;; end++) {
        const struct token *next = token_glued(tokens, end);

        if (token_is(next, "-")) {
            const struct token *left = token_at(tokens, end - 1);
            const struct token *right = token_glued(tokens, end + 1);
            bool plain_left = left->type == TOKEN_WORD && left->shape != SHAPE_UPPER;
            bool plain_right = right->type == TOKEN_WORD && right->shape != SHAPE_UPPER;

            if (!is_alphanumeric(right) ||
                ((plain_left || plain_right) && !(is_own && end == at + 1)) ||
                token_is(token_glued(tokens, end + 2), "th"))
                return end;
        } else if (!is_alphanumeric(next)) {
            return end;
        }
    }
}

struct run {
    size_t digits, letters, longest_word;
};

static struct run measure_run(Tokens *tokens, int at, int end)
{
    struct run run = {0};

    for (; at < end; at++) {
        const struct token *token = token_at(tokens, at);
        size_t length = strlen(token->text);

        if (token->type == TOKEN_DIGITS) {
            run.digits += length;
        } else if (token->type == TOKEN_WORD) {
            run.letters += length;
            run.longest_word = MAX(run.longest_word, length);
        }
    }
    return run;
}

/* A code may be all letters: TKT-KWXRPM, "code WELCOME". ORD-XXXXXX only shows the form. */
static int read_letters(Scan *scan, struct fact fact, struct run run, int end)
{
    Tokens *tokens = scan->tokens;
    const struct token *word = token_at(tokens, scan->at), *before = token_at(tokens, scan->at - 1);

    if (token_is(word, OWN_PREFIXES) && end > scan->at + 1) {
        fact.casual = fact.key[3 + strspn(fact.key + 3, "x")] == '\0';
    } else if (word->shape == SHAPE_UPPER && run.letters >= (token_is(before, "code") ? 3 : 4)) {
        fact.role = role_before(tokens, scan->at);
        fact.casual = fact.role != ROLE_CODE && fact.role != ROLE_TICKET &&
                      !(run.letters > 5 && token_is(before, "use enter apply"));
    } else if (!(token_is(before, "\" '")
                     ? word->glued
                     : tokens_clause_has(tokens, scan->at - token_is(before, ":"), "code")) ||
               run.letters < 4 || (fact.role = role_before(tokens, scan->at)) != ROLE_CODE) {
        return 0;
    }
    return scan_add(scan, fact, end);
}

int read_reference(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *first = token_at(tokens, scan->at),
                       *before = token_at(tokens, scan->at - 1);

    if (!is_alphanumeric(first))
        return 0;

    int end = skip_run(tokens, scan->at);

    if (first->type == TOKEN_WORD && end == scan->at + 1 && first->shape == SHAPE_LOWER &&
        !token_is(before, "\" '"))
        return 0;

    struct run run = measure_run(tokens, scan->at, end);
    struct fact fact = {FACT_REFERENCE, .key = tokens_join(tokens, scan->at, end)};

    if (!run.digits)
        return read_letters(scan, fact, run, end);
    fact.role = role_before(tokens, scan->at);
    if (!fact.role && token_is(first, "tkt esc"))
        fact.role = ROLE_TICKET;
    if (!run.letters) {
        bool labelled = fact.role || token_is(before, "#");

        if (run.digits < (labelled ? 3 : 6) || scan->numeral.end > end)
            return 0;
    } else if (scan->numeral.end == end) {
        return 0; /* 13th */
    } else if (fact.role != ROLE_CODE && run.digits <= 4 && !token_is(first, OWN_PREFIXES) &&
               (run.letters <= 3 && (run.longest_word <= 2 || run.digits == 1))) {
        fact.kind = FACT_NAME;
        fact.casual = g_str_equal(fact.key, "2fa");
    }
    return scan_add(scan, fact, end);
}
