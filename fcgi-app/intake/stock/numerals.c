#include "intake/stock/numerals.h"

#include <string.h>

#include "intake/stock/words.h"

#define DIGITS "0123456789"
#define MAX_DIGITS 30

const char *numeral_read(const char *text, double *value)
{
    const char *at = text + strspn(text, DIGITS);
    bool may_group = at > text && at - text <= 3 && *text != '0';

    while (may_group && *at == ',' && strspn(at + 1, DIGITS) == 3)
        at += 4;

    const char *point = at;

    if (at > text && (*at == '.' || *at == ',') && g_ascii_isdigit(at[1]))
        at += 1 + strspn(at + 1, DIGITS);

    char digits[MAX_DIGITS + 1] = "";
    size_t length = 0;

    for (const char *c = text; c < at && length < MAX_DIGITS; c++)
        if (c == point || g_ascii_isdigit(*c))
            digits[length++] = c == point ? '.' : *c;
    *value = g_ascii_strtod(digits, NULL);
    return at;
}

char *numeral_format(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(text, sizeof text, "%.6f", value));

    while (strchr(text, '.') && strchr("0.", text[length - 1]))
        text[--length] = '\0';
    return g_strdup(text);
}

/* 0 to 19 and the tens, or -1. */
static int small_number(const GArray *words, size_t index)
{
    static const char *const names[] = {
        "zero",     "one",     "two",     "three",     "four",     "five",     "six",
        "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
        "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
        "thirty",   "forty",   "fifty",   "sixty",     "seventy",  "eighty",   "ninety",
    };

    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
        if (word_is(words, index, names[i]))
            return i <= 20 ? i : (i - 18) * 10;
    return word_is(words, index, "fourty") ? 40 : -1;
}

struct reader {
    const GArray *words;
    size_t at;
};

static bool take(struct reader *r, const char *text)
{
    bool found = word_is(r->words, r->at, text);

    r->at += found;
    return found;
}

static bool take_and_a_half(struct reader *r)
{
    struct reader ahead = *r;

    if (!take(&ahead, "and") || !take(&ahead, "a") || !take(&ahead, "half"))
        return false;
    *r = ahead;
    return true;
}

/* "Seven", "twenty five", "twenty-five"; or -1. */
static double take_below_hundred(struct reader *r)
{
    int value = small_number(r->words, r->at);

    if (value < 0)
        return -1;
    r->at++;

    size_t next = r->at + word_is(r->words, r->at, "-");
    int ones = small_number(r->words, next);

    if (value >= 20 && ones >= 1 && ones <= 9) {
        r->at = next + 1;
        value += ones;
    }
    return value;
}

/* What may stand before "dozen", "hundred" or "thousand": a small number, digits or "a". */
static double take_factor(struct reader *r)
{
    size_t scale = r->at + 1;
    bool is_scaled = word_is(r->words, scale, "dozen") || word_is(r->words, scale, "hundred") ||
                     word_is(r->words, scale, "thousand");

    if (is_scaled && take(r, "a"))
        return 1;
    if (r->at < r->words->len && word_at(r->words, r->at)->kind == WORD_NUMBER)
        return word_at(r->words, r->at++)->value;
    if (word_is(r->words, r->at, "dozen") || word_is(r->words, r->at, "hundred"))
        return 1;
    return take_below_hundred(r);
}

/* The "and twenty" of "a hundred and twenty"; 0 if there is none. */
static double take_remainder(struct reader *r, bool may_have_hundreds)
{
    struct reader ahead = *r;

    take(&ahead, "and");

    double value = take_below_hundred(&ahead);

    if (value < 0)
        return 0;
    *r = ahead;
    return may_have_hundreds && take(r, "hundred") ? value * 100 + take_remainder(r, false) : value;
}

static double take_decimals(struct reader *r)
{
    struct reader ahead = *r;
    double value = 0, place = 1;

    if (!take(&ahead, "point"))
        return take_and_a_half(r) ? 0.5 : 0;
    for (int digit; (digit = small_number(ahead.words, ahead.at)) >= 0 && digit <= 9;) {
        value += digit * (place /= 10);
        r->at = ++ahead.at;
    }
    return value;
}

/* "Half a dozen" and "half a kilo", but not "half the keyboards". */
static double take_half(struct reader *r)
{
    bool has_article = take(r, "a") || take(r, "an");

    if (take(r, "dozen"))
        return 6;
    return has_article ? 0.5 : -1;
}

size_t numeral_read_spelled(const GArray *words, size_t start, double *value)
{
    struct reader r = {words,
                       start + (word_is(words, start, "a") && word_is(words, start + 1, "half"))};
    double number;

    if (take(&r, "half")) {
        number = take_half(&r);
    } else if ((number = take_factor(&r)) >= 0) {
        if (take(&r, "hundred"))
            number = number * 100 + take_remainder(&r, false);
        if (take(&r, "thousand"))
            number = number * 1000 + take_remainder(&r, true);
        number += take_decimals(&r);
        if (take(&r, "dozen") || take(&r, "dozens"))
            number = number * 12 + (take_and_a_half(&r) ? 6 : 0);
    }
    if (number < 0)
        return 0;
    *value = number;
    return r.at - start;
}
