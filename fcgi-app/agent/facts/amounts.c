/* Reads money, percentages, quantities with their units, and numbers that have none. */
#include <string.h>

#include "agent/facts/readers.h"
#include "text/money.h"
#include "text/number.h"
#include "text/units.h"

#define HOUR 60
#define DAY (24 * HOUR)

struct scale {
    enum fact_kind kind;
    const char *name;
    double size;
};

/* A unit as it stands in the text. */
struct measure {
    struct scale unit;
    int end; /* 0 if there is none */
};

static bool is_currency(const struct token *token)
{
    size_t length = money_sign_length(token->text);

    return length > 0 && !token->text[length];
}

/* "left", "in stock", "laptops available", "of them in stock". */
static int skip_stock_phrase(Tokens *tokens, int at)
{
    for (int i = at; i < at + 4 && token_at(tokens, i)->type == TOKEN_WORD; i++) {
        const struct token *word = token_at(tokens, i);

        if (token_is(word, WORDS("${left}")) ||
            (token_is(word, "in on") && token_is(token_at(tokens, i + 1), "stock hand")))
            return i + 1;
        if (token_is(word, "and or but is has with that which") ||
            (i > at && token_is(word, "are")))
            break;
    }
    return 0;
}

static struct measure measure_at(Tokens *tokens, int at)
{
    int i = at + token_is(token_glued(tokens, at), "- +");

    if (token_is(token_at(tokens, i), WORDS("${before a unit}")))
        i += 1 + token_is(token_glued(tokens, i + 1), "-");

    const struct token *word = token_at(tokens, i);

    if (token_is(word, "per") && token_is(token_at(tokens, i + 1), "cent"))
        return (struct measure){{FACT_PERCENT, NULL, 1}, i + 2};
    if (token_is(word, "\" in") && !word->glued)
        return (struct measure){0};

    struct worth known = unit_worth(word->text);

    if (!g_strcmp0(known.dimension, "percent"))
        return (struct measure){{FACT_PERCENT, NULL, known.size}, i + 1};
    if (!g_strcmp0(known.dimension, "money"))
        return (struct measure){{FACT_MONEY, NULL, known.size}, i + 1};
    if (known.dimension)
        return (struct measure){{FACT_QUANTITY, known.dimension, known.size}, i + 1};
    /* In "X15 $1,299" the sign belongs to the number after it. */
    if (money_currency(word->text) && token_glued(tokens, i + 1)->type != TOKEN_DIGITS)
        return (struct measure){{FACT_MONEY, money_currency(word->text), 1}, i + 1};
    return (struct measure){0};
}

static bool is_name(Tokens *tokens, int at)
{
    const struct token *word = token_at(tokens, at);
    bool opens_sentence = at == 0 || token_is(token_at(tokens, at - 1), ". ! ? : \n - (");

    if (word->type != TOKEN_WORD || token_is(word, "i only just stock about"))
        return false;
    return word->shape >= SHAPE_MIXED || (word->shape == SHAPE_CAPITALISED && !opens_sentence);
}

static struct fact number_fact(Scan *scan, double value)
{
    const struct token *before = token_at(scan->tokens, scan->at - 1);

    return (struct fact){FACT_NUMBER, value, .written = value,
                         .before = before->type == TOKEN_WORD ? before->text : NULL,
                         .in_name = is_name(scan->tokens, scan->at - 1)};
}

static int add_amount(Scan *scan, struct numeral number, struct scale unit, int end)
{
    struct fact fact = number_fact(scan, number.value);

    fact.kind = unit.kind;
    fact.unit = unit.name;
    fact.value *= unit.size;
    if (unit.size == DAY && number.value == 365)
        fact.other = 360 * DAY;
    return scan_add(scan, fact, end);
}

/* The far end of "3-5", "3 to 5" or "between 3 and 5", given where the near one stops. */
static struct numeral range_end(Scan *scan, int at)
{
    Tokens *tokens = scan->tokens;
    bool between = token_is(token_at(tokens, scan->at - 1), "between");

    at += token_is(token_glued(tokens, at), "-") && token_is(token_at(tokens, at + 1), "to");
    if (!token_is(token_at(tokens, at), between ? "and - to" : "- to or /"))
        return (struct numeral){0};
    /* "Pro 14 - 8 in stock" is a name and a count. */
    if (is_name(tokens, scan->at - 1) && !token_at(tokens, at)->glued)
        return (struct numeral){0};
    return numeral_at(tokens, at + 1 + token_is(token_glued(tokens, at + 1), "-"));
}

/* $1,299, USD 1299, $10-20, $1.3k, $1,299 USD. */
static int read_price(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *sign = token_at(tokens, scan->at);

    if (!is_currency(sign))
        return 0;

    struct scale unit = {FACT_MONEY, money_currency(sign->text), 1};
    int at = scan->at + 1 + token_is(token_glued(tokens, scan->at + 1), ". $");
    struct numeral number = numeral_at(tokens, at);

    if (!number.end)
        return 0;
    if (token_is(token_glued(tokens, number.end), "k")) {
        number.value *= 1000;
        number.end++;
    }
    if (money_is_code(token_at(tokens, number.end)->text))
        unit.name = token_at(tokens, number.end++)->text;
    if (token_is(token_glued(tokens, number.end), "-") &&
        token_glued(tokens, number.end + 1)->type == TOKEN_DIGITS) {
        struct numeral high = numeral_at(tokens, number.end + 1);

        add_amount(scan, number, unit, high.end);
        number = high;
    }
    return add_amount(scan, number, unit, number.end);
}

/* "Within a week" and "half price" are figures without a numeral; "7 days a week" is not. */
static int read_implied(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *word = token_at(tokens, scan->at);

    if (token_is(word, "lifetime") &&
        token_is(token_at(tokens, scan->at + 1), "warranty guarantee") &&
        !tokens_clause_has(tokens, scan->at, "no not don't doesn't"))
        return add_amount(scan, (struct numeral){1}, (struct scale){FACT_QUANTITY, "lifetime", 1},
                          scan->at + 2);
    if (token_is(word, "half")) {
        int next = scan->at + 1 + token_is(token_glued(tokens, scan->at + 1), "-");

        return token_is(token_at(tokens, next), "price off")
                   ? scan_add(scan, (struct fact){FACT_PERCENT, 50}, next + 1)
                   : 0;
    }
    if (!token_is(word, "a an") ||
        !token_is(token_at(tokens, scan->at - 1),
                  "within for in have has about around take takes to after than under with"))
        return 0;

    struct measure measure = measure_at(tokens, scan->at + 1);

    if (g_strcmp0(measure.unit.name, "time") || measure.unit.size < HOUR)
        return 0;
    return add_amount(scan, (struct numeral){1}, measure.unit, measure.end);
}

/* Where the currency follows, so may the continental ways to group digits: 1 299 €, 1.299 €. */
static struct numeral regroup(Tokens *tokens, int at, struct numeral number)
{
    struct numeral whole = number;

    if (number.end == at + 1 && number.value < 1000 && !is_name(tokens, at - 1) &&
        digits_value(token_at(tokens, at + 1), 3, 3) >= 0) {
        whole = numeral_at(tokens, at + 1);
        whole.value += 1000 * number.value;
    } else if (number.end == at + 3 && token_is(token_at(tokens, at + 1), ".") &&
               digits_value(token_at(tokens, at + 2), 3, 3) >= 0) {
        g_autofree char *digits =
            g_strjoin(".", token_at(tokens, at)->text, token_at(tokens, at + 2)->text, NULL);

        whole.value = number_read(digits, ',').value;
    } else {
        return number;
    }

    struct measure measure = measure_at(tokens, whole.end);

    return measure.end && measure.unit.kind == FACT_MONEY ? whole : number;
}

/* In "3 to 5 days, or by express 1 to 2." the second range has the unit of the first. */
static struct measure borrow_measure(Tokens *tokens, int range, int end)
{
    if (!token_is(token_at(tokens, end), ". , ; )"))
        return (struct measure){0};
    for (int i = range - 1; i >= MAX(0, range - 10) && !token_is(token_at(tokens, i), ". \n");
         i--) {
        struct measure earlier = measure_at(tokens, i);

        if (earlier.end && earlier.unit.kind == FACT_QUANTITY)
            return (struct measure){earlier.unit, end};
    }
    return (struct measure){0};
}

int read_measure(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    struct numeral low = scan->numeral;

    if (!low.end)
        return read_price(scan) ?: read_implied(scan);
    if (low.ordinal)
        return 0;
    low = regroup(tokens, scan->at, low);

    struct numeral high = range_end(scan, low.end);
    struct measure measure = measure_at(tokens, high.end ?: low.end);

    if (high.end && !measure.end)
        measure = borrow_measure(tokens, scan->at, high.end);

    /* More glued on makes it a reference, as 1Z999 or 20V15 is; 2x4 is two figures. */
    if (!measure.end || (token_glued(tokens, measure.end)->type == TOKEN_DIGITS &&
                         g_strcmp0(measure.unit.name, UNIT_PIECE)))
        return 0;
    /* "One item", "one minute" and "2-in-1" are manners of speech. */
    if (token_is(token_at(tokens, measure.end - 1), "in") &&
        token_is(token_at(tokens, measure.end - 2), "-"))
        return 0;
    if (low.in_words && low.value == 1 && measure.unit.kind == FACT_QUANTITY &&
        token_is(token_at(tokens, measure.end - 1), "item piece minute"))
        return 0;
    if (high.end)
        add_amount(scan, high, measure.unit, measure.end);
    return add_amount(scan, low, measure.unit, measure.end);
}

/* The word that introduces a number, as "price" does in "the price is only 999". */
static const struct token *label_of(Tokens *tokens, int at)
{
    int i = at - 1;

    while (i > at - 5 &&
           token_is(token_at(tokens, i), ": ( | = is of at be only just about now you level"))
        i--;
    return token_at(tokens, i);
}

static const char *noun_at(Tokens *tokens, int at)
{
    const struct token *word = token_at(tokens, at + token_is(token_glued(tokens, at), "-"));

    if (word->type != TOKEN_WORD ||
        token_is(word, "and or but is are was has have with for in on at to the a an which that if "
                       "each plus per from right now today"))
        return NULL;
    return word->text;
}

static bool counts_stock(Tokens *tokens, int at, struct numeral number)
{
    /* "That one is in stock" counts nothing. */
    if (number.in_words && number.value == 1 && !token_is(token_at(tokens, at - 1), "only just"))
        return false;
    return skip_stock_phrase(tokens, number.end) ||
           token_is(label_of(tokens, at), WORDS("${stock}"));
}

static bool names_price(Tokens *tokens, int at, int end)
{
    if (token_is(token_at(tokens, end), "off"))
        return true;
    return !noun_at(tokens, end) && (token_is(label_of(tokens, at), WORDS("${price} ${payment}")) ||
                                     (token_is(token_at(tokens, at - 1), "is for at") &&
                                      tokens_clause_has(tokens, at, WORDS("${price}"))));
}

int read_number(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    struct numeral number = scan->numeral;

    if (!number.end)
        return 0;

    struct fact fact = number_fact(scan, number.value);
    bool is_speech = number.in_words && (number.value <= 10 || number.ordinal);

    fact.unit = noun_at(tokens, number.end);
    fact.key = tokens_join(tokens, scan->at - !!fact.before, number.end);
    if (number.ordinal || fact.in_name) {
        fact.casual = is_speech;
    } else if (counts_stock(tokens, scan->at, number)) {
        fact.kind = FACT_QUANTITY;
        fact.unit = UNIT_PIECE;
    } else if (!is_speech && names_price(tokens, scan->at, number.end)) {
        fact.kind = FACT_MONEY;
        fact.unit = NULL;
    } else {
        fact.may_be_stock = !fact.unit || is_name(tokens, number.end) ||
                            token_is(token_at(tokens, number.end + 1), "are") ||
                            tokens_clause_has(tokens, scan->at, "we we've there");
        fact.casual = is_speech || (number.value <= 10 &&
                                    token_is(token_at(tokens, number.end), WORDS("${talk}")));
    }
    return scan_add(scan, fact, number.end);
}
