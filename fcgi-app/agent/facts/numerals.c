/* Numbers as people write them: 1,299.00, 1.299,00, 13th, twenty-five, two and a half. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agent/facts/readers.h"

#define MOST_PARTS 12

#define SMALL                                                                                      \
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "       \
    "fifteen sixteen seventeen eighteen nineteen"
#define TENS "twenty thirty forty fifty sixty seventy eighty ninety"
#define ORDINALS                                                                                   \
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "           \
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
#define SCALES "dozen hundred thousand grand million"

static const double scales[] = {12, 100, 1000, 1000, 1e6};

int digits_value(const struct token *token, size_t fewest, size_t most)
{
    size_t length = token->type == TOKEN_DIGITS ? strlen(token->text) : 0;

    return length >= fewest && length <= most ? (int)strtol(token->text, NULL, 10) : -1;
}

/* The last separator is the decimal one unless three digits follow a comma or a repeated mark. */
static struct numeral in_digits(Tokens *tokens, int at)
{
    struct numeral number = {g_ascii_strtod(token_at(tokens, at)->text, NULL), at + 1};
    char last = 0, previous = 0;
    int digits = 0;

    while (number.end < at + MOST_PARTS && token_is(token_glued(tokens, number.end), ", . '") &&
           token_glued(tokens, number.end + 1)->type == TOKEN_DIGITS) {
        const char *group = token_at(tokens, number.end + 1)->text;

        previous = last;
        last = *token_at(tokens, number.end)->text;
        digits = (int)strlen(group);
        number.value = number.value * pow(10, digits) + g_ascii_strtod(group, NULL);
        number.end += 2;
    }
    if (digits != 3 || (last == '.' && previous != '.'))
        number.value /= pow(10, digits);

    const struct token *suffix = token_glued(tokens, number.end);

    number.ordinal = token_is(suffix, "st nd rd th");
    number.end += number.ordinal;
    return number;
}

static int word_value(const struct token *word, bool *ordinal)
{
    int rank;

    if ((rank = token_rank(word, SMALL)) >= 0)
        return rank;
    if ((rank = token_rank(word, TENS)) >= 0)
        return 20 + 10 * rank;
    rank = token_is(word, "thirtieth") ? 29 : token_rank(word, ORDINALS);
    *ordinal = rank >= 0;
    return rank < 0 ? -1 : rank + 1;
}

static struct numeral in_words(Tokens *tokens, int at)
{
    struct numeral number = {.in_words = true};
    double thousands = 0;
    int room = 100; /* "twenty" leaves room for "five", but "five" none for "twenty" */

    for (int i = at; i < at + MOST_PARTS && !number.ordinal; i++) {
        const struct token *word = token_at(tokens, i);
        bool ordinal = false;
        int value = word_value(word, &ordinal), scale = token_rank(word, SCALES);

        if (value >= 0 && value < room) {
            number.value += value;
            number.ordinal = ordinal;
            room = value >= 20 ? 10 : 0;
        } else if (scale >= 0 && (i > at || token_is(token_at(tokens, i - 1), "a"))) {
            number.value = MAX(number.value, 1) * scales[scale];
            if (scales[scale] >= 1000) {
                thousands += number.value;
                number.value = 0;
            }
            room = 100;
        } else if (number.end == i && i > at && token_is(word, room == 100 ? "- and" : "-")) {
            continue;
        } else {
            break;
        }
        number.end = i + 1;
    }
    number.value += thousands;
    return number;
}

struct numeral numeral_at(Tokens *tokens, int at)
{
    enum token_type type = token_at(tokens, at)->type;

    if (type != TOKEN_DIGITS &&
        (type != TOKEN_WORD ||
         !token_is(token_at(tokens, at), SMALL " " TENS " " SCALES " " ORDINALS " thirtieth")))
        return (struct numeral){0};

    struct numeral number = type == TOKEN_DIGITS ? in_digits(tokens, at) : in_words(tokens, at);

    if (!number.end || number.ordinal)
        return number;

    int scale = type == TOKEN_DIGITS ? token_rank(token_at(tokens, number.end), SCALES) : -1;

    if (scale >= 0) {
        number.value *= scales[scale];
        number.end++;
    } else if (token_is(token_at(tokens, number.end), "and") &&
               token_is(token_at(tokens, number.end + 1), "a") &&
               token_is(token_at(tokens, number.end + 2), "half")) {
        number.value += 0.5;
        number.end += 3;
    }
    return number;
}
