/* The number that starts at a token: 1,299.00, 13th, 3 dozen, twenty-five. */
#include <stdlib.h>
#include <string.h>

#include "agent/facts/readers.h"
#include "text/number.h"

#define MOST_PARTS 12

int digits_value(const struct token *token, size_t fewest, size_t most)
{
    size_t length = token->type == TOKEN_DIGITS ? strlen(token->text) : 0;

    return length >= fewest && length <= most ? (int)strtol(token->text, NULL, 10) : -1;
}

static const char *text_at(void *tokens, int at)
{
    return token_at(tokens, at)->text;
}

/* The tokens part digits from their marks, so they are put together again to be read. */
static struct numeral in_digits(Tokens *tokens, int at)
{
    g_autoptr(GString) digits = g_string_new(text_at(tokens, at));
    int end = at + 1;

    for (; end < at + MOST_PARTS && token_is(token_glued(tokens, end), ", . '") &&
           token_glued(tokens, end + 1)->type == TOKEN_DIGITS;
         end += 2)
        g_string_append_printf(digits, "%s%s", text_at(tokens, end), text_at(tokens, end + 1));

    struct number number = number_read(digits->str, '.');

    for (size_t i = number.length; i < digits->len; i++)
        end -= g_ascii_isdigit(digits->str[i]) ? 0 : 2;
    if (token_is(token_glued(tokens, end), "st nd rd th"))
        return (struct numeral){number.value, end + 1, .ordinal = true};

    struct spelled_number scaled =
        number_read_after((struct word_source){text_at, tokens}, end, number.value);

    return (struct numeral){scaled.value, scaled.end};
}

struct numeral numeral_at(Tokens *tokens, int at)
{
    enum token_type type = token_at(tokens, at)->type;

    if (type != TOKEN_WORD)
        return type == TOKEN_DIGITS ? in_digits(tokens, at) : (struct numeral){0};

    struct spelled_number number = number_read_spelled((struct word_source){text_at, tokens}, at);

    return (struct numeral){number.value, number.end, true, number.is_ordinal};
}
