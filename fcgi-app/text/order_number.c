#include "text/order_number.h"

#include <string.h>

#include "base/text.h"
#include "text/money.h"
#include "text/wordlist.h"

#define LIST "orders"
#define MAX_NUMBER_BYTES 40
#define MAX_PREFIX 5
#define NO_ORDER (ORDER_AWAITED + 1)

/* Ten digits or more, in groups: "07700 900123", "+44 20 7946 0000". */
#define PHONE "(?=(?:\\+\\d|\\b0[1-9])(?: ?\\d){8})\\+?\\d{1,5}(?: \\d+)+"

/* An address, a phone number, a price, a date or a time stays in one piece, and is no order. */
#define TOKEN                                                                                      \
    PHONE "|"                                                                                      \
          "\\S+@\\S+|(?i:ord\\W?\\d{3} \\d{3}\\b)|(?:# ?|\\p{Sc} "                                 \
          "?)?\\w+(?:(?:-|[.,:/](?=\\d)(?<=\\d.))\\w+)*%?"

static bool is(const char *group, char **tokens, int at)
{
    if (at < 0 || !tokens[at])
        return false;

    g_autofree char *word = g_utf8_strdown(tokens[at], -1);
    return wordlist_has(LIST, group, word);
}

static GStrv tokens_of(const char *text)
{
    g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autoptr(GRegex) regex = g_regex_new(TOKEN, 0, 0, NULL);
    g_autoptr(GStrvBuilder) tokens = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, plain ?: "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        g_strv_builder_add(tokens, token);
    }
    return g_strv_builder_end(tokens);
}

/* How many digits the token has, or 0 if it cannot be an order's number. */
static int digits_of(const char *token)
{
    int digits = 0;

    if (strlen(token) > MAX_NUMBER_BYTES || g_ascii_strncasecmp(token, "tkt-", 4) == 0 ||
        g_ascii_strncasecmp(token, "esc-", 4) == 0)
        return 0;
    if (*token == '0' && strchr(token, ' '))
        return 0;
    for (; *token; token++) {
        if (!g_ascii_isalnum(*token) && !strchr("#-_ ", *token))
            return 0;
        digits += g_ascii_isdigit(*token);
    }
    return digits;
}

/* "500g", "1000 ml" */
static bool is_amount(char **tokens, int at)
{
    const char *suffix = tokens[at] + strspn(tokens[at], "0123456789");
    g_autofree char *unit = g_utf8_strdown(*suffix ? suffix : tokens[at + 1] ?: "", -1);

    return wordlist_has(LIST, "unit", unit) || money_currency(unit);
}

static bool follows_the_noun(char **tokens, int at)
{
    int noun = at - 1;

    while (is("filler", tokens, noun))
        noun--;
    if (!is("order", tokens, noun))
        return false;
    /* Beside another order's number, four digits are an order's number too, and not a quantity. */
    return noun < at - 1 || !is("orderer", tokens, noun - 1) ||
           (digits_of(tokens[at]) >= 4 && g_ascii_strcasecmp(tokens[noun - 1], "and") == 0);
}

/* The weakest context in which the token would count as an order's number. */
static int context_needed(char **tokens, int at)
{
    const char *token = tokens[at];
    int digits = digits_of(token);
    size_t prefix = strcspn(token, "-_ 0123456789");

    if (digits > 0 && prefix == 3 && g_ascii_strncasecmp(token, "ord", 3) == 0)
        return ORDER_UNEXPECTED;
    if (digits < 2 || (digits < 5 && is_amount(tokens, at)))
        return NO_ORDER;
    if ((*token == '#' && digits >= 3) || follows_the_noun(tokens, at))
        return ORDER_UNEXPECTED;
    /* Few messages start with a long number that is not an order's. */
    if (at == 0 && digits >= 5 && prefix <= 2 && !is_amount(tokens, at))
        return ORDER_UNEXPECTED;
    if (*token == '#' || digits >= 4 || (digits == 3 && prefix > 0 && prefix <= MAX_PREFIX))
        return ORDER_IN_MIND;
    return ORDER_AWAITED;
}

GStrv order_numbers(const char *text, enum order_context context)
{
    g_auto(GStrv) tokens =
        strpbrk(text, "0123456789") || !g_str_is_ascii(text) ? tokens_of(text) : g_new0(char *, 1);
    g_autoptr(GStrvBuilder) numbers = g_strv_builder_new();
    int surest = NO_ORDER;

    for (int at = 0; tokens[at]; at++)
        surest = MIN(surest, context_needed(tokens, at));
    for (int at = 0; tokens[at] && surest <= (int)context; at++)
        if (context_needed(tokens, at) == surest)
            g_strv_builder_add(numbers, tokens[at]);
    return g_strv_builder_end(numbers);
}

char *order_number(const char *text, enum order_context context)
{
    g_auto(GStrv) numbers = order_numbers(text, context);

    return g_strdup(*numbers);
}

char *ticket_reference(const char *text)
{
    return strcasestr(text, "tkt-") || strcasestr(text, "esc-")
               ? text_find(text, "\\b(?:TKT|ESC)-[0-9A-Z]{4,12}\\b")
               : NULL;
}
