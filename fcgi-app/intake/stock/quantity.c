#include "intake/stock/quantity.h"

#include "text/speller.h"
#include "text/units.h"
#include "text/wordlist.h"

#define ask(error, ...) fail(error, ERROR_UNREADABLE, __VA_ARGS__)
#define MAX_QUANTITY 1e6

static const Token *near(const Clause *clause, const Token *token, int offset)
{
    return span_near(clause->span, token, offset);
}

/* The numbers of a clause, sorted by what they are for. */
struct numbers {
    const Token *count;
    const Token *per_case;
    const Token *article; /* "a", which counts only where nothing else does */
    bool has_spare;
};

/* "2 more boxes", "a broken mouse" */
static const Token *noun_after(const Clause *clause, const Token *count)
{
    const Token *noun = near(clause, count, 1);

    while (is_kind(noun, "more") || is_kind(noun, "new") || is_kind(noun, "wreck") ||
           is_kind(noun, "lose") || (noun->role == ROLE_UNKNOWN && noun < clause->product))
        noun = near(clause, noun, 1);
    return noun;
}

static bool is_container(enum role role)
{
    return role == ROLE_CASE || role == ROLE_PIECE;
}

/* "2 cases of 12", "2 boxes x 12", "2 boxes of chargers, 12 each", "12 per box". */
static bool is_case_size(const Clause *clause, const Token *number, const struct numbers *found)
{
    const Token *count = found->count ?: found->article;
    enum role before = near(clause, number, -1)->role, after = near(clause, number, 1)->role;

    if (!count || !is_container(noun_after(clause, count)->role) || after == ROLE_MEASURE)
        return false;
    if (after == ROLE_PIECE)
        after = near(clause, number, 2)->role;
    return after == ROLE_EACH || ((before == ROLE_OF || before == ROLE_TIMES) &&
                                  is_container(near(clause, number, -2)->role));
}

static bool is_price(const Clause *clause, const Token *number, const struct numbers *found)
{
    enum role before = near(clause, number, -1)->role;

    return before == ROLE_CURRENCY || near(clause, number, 1)->role == ROLE_CURRENCY ||
           ((before == ROLE_AT || before == ROLE_FOR) && (found->count || found->article));
}

/* "Shelf 4", or the 75 of "from 75 to 15". */
static bool is_aside(const Clause *clause, const Token *number)
{
    enum role before = near(clause, number, -1)->role;

    return before == ROLE_LABEL ||
           (is_kind(near(clause, number, -1), "from") && is_kind(near(clause, number, 1), "to") &&
            near(clause, number, 2)->role == ROLE_NUMBER);
}

static bool is_goods(enum role role)
{
    return role == ROLE_PRODUCT || role == ROLE_MEASURE || is_container(role);
}

static struct numbers sort_numbers(const Clause *clause, struct quantity *quantity)
{
    struct numbers found = {0};

    SPAN_FOREACH(t, clause->span)
    {
        enum role after = near(clause, t, 1)->role;

        if ((t->role == ROLE_ONE || g_str_equal(t->word->text, "another")) && !found.article &&
            is_goods(noun_after(clause, t)->role))
            found.article = t;
        if (t->role != ROLE_NUMBER || is_aside(clause, t))
            continue;
        if (is_price(clause, t, &found)) {
            if (after == ROLE_EACH || near(clause, t, 2)->role == ROLE_EACH)
                quantity->unit_cost = t->word->value;
        } else if ((after == ROLE_PARTY && t < clause->product) ||
                   near(clause, t, -1)->role == ROLE_ONE) {
            found.has_spare = true; /* "2 customers bought a mouse", "a 6 pack" */
        } else if (!found.per_case && is_case_size(clause, t, &found)) {
            found.per_case = t;
        } else {
            found.has_spare |= found.count || found.per_case;
            found.count = t;
        }
    }
    /* "2 mice each" are for several people. */
    found.has_spare |=
        span_find(clause->span, ROLE_EACH) && !found.per_case && quantity->unit_cost < 0;
    return found;
}

/* A name such as "Rice 5kg" is counted in packs; one such as "Rice (kg)" says its unit. */
static const char *measure_in_name(const Product *product, bool *is_pack_size)
{
    for (size_t i = 1; i < product->name_words->len; i++) {
        const char *symbol = unit_symbol(word_at(product->name_words, i)->text);

        *is_pack_size = symbol && word_at(product->name_words, i - 1)->kind == WORD_NUMBER;
        if (symbol)
            return symbol;
    }
    return NULL;
}

static bool convert(const Product *product, const char *said, double *count, GError **error)
{
    bool is_pack_size = false;
    const char *kept =
        json_get_text(product->row, "unit") ?: measure_in_name(product, &is_pack_size);

    if (!kept && !wordlist_has("units", "fine", said))
        return true;
    if (is_pack_size || unit_ratio(said, kept) == 0)
        return ask(error, "%s is not counted in %s. How many of it do you mean?", product->name,
                   said);
    *count *= unit_ratio(said, kept);
    return true;
}

/* In "add iPhone 15", the 15 may be a model that the shop does not stock. */
static bool may_be_a_model(const Clause *clause, const Token *number)
{
    return number == clause->product + 1 &&
           (clause->product->mention.lacks_number || number->word->glued);
}

/* "1.000" is a thousand to half the world. */
static bool may_be_thousands(const Clause *clause, const Token *number)
{
    return number->end - number->start > 4 &&
           g_str_has_prefix(clause->source + number->end - 4, ".000");
}

static bool is_plural(const char *noun)
{
    return g_str_has_suffix(noun, "s") && !g_str_has_suffix(noun, "ss");
}

static bool has_plural(const GArray *words)
{
    for (size_t i = 0; i < words->len; i++)
        if (is_plural(word_at(words, i)->text) && word_at(words, i)->text[1])
            return true;
    return false;
}

/*
 * Whether one "bag" or "pair" is one of the product. It is not of rice that is kept in kg, nor in
 * "a pair of monitors" or "a bag of apples" where the product is a single one.
 */
static bool is_one_each(const Clause *clause, const Token *unit)
{
    const Product *product = clause->product->mention.product;
    const char *word = unit->word->text;

    if (unit_symbol(json_get_text(product->row, "unit") ?: ""))
        return false;
    if (unit_of(word) == UNIT_PACKS && json_get_double(product->row, "case_size") > 1)
        return product_name_has(product, word);
    if (product_name_has(product, word) || wordlist_has("units", "single", word) ||
        has_plural(product->name_words) ||
        (same_noun(word, "pair") && has_plural(product->category_words)))
        return true;
    return !same_noun(word, "pair") && clause->source[clause->product->end - 1] != 's';
}

static bool apply_unit(const Clause *clause, const struct numbers *found, const Token *count,
                       double *value, GError **error)
{
    const Product *product = clause->product->mention.product;
    const Token *unit = noun_after(clause, count), *per_case = found->per_case;
    double case_size =
        per_case ? per_case->word->value : json_get_double(product->row, "case_size");

    if (unit->role == ROLE_MEASURE)
        return convert(product, unit->word->text, value, error);
    SPAN_FOREACH(t, clause->span)
    if (t->role == ROLE_MEASURE || (t->role == ROLE_CASE && t != unit && !per_case &&
                                    !(clause->action.op && t > clause->product)))
        return ask(error, "I am not sure what “%s” goes with. How many %s in all?", t->word->text,
                   product->name);
    /* "2 packs of 6" may be two of a product that is itself a pack of 6. */
    if (per_case && product_name_has(product, per_case->word->text) &&
        product_name_has(product, unit->word->text))
        return true;
    if (!per_case && (unit->role == ROLE_PIECE  ? is_one_each(clause, unit)
                      : unit->role == ROLE_CASE ? product_name_has(product, unit->word->text)
                                                : true))
        return true;
    if (case_size <= 0 ||
        (!per_case && (unit->role != ROLE_CASE || g_str_has_prefix(unit->word->text, "pallet"))))
        return ask(error, "How many %s are in each? Say, for example, “2 cases of 12 %s”.",
                   product->name, product->name);
    *value *= case_size;
    return true;
}

bool quantity_read(const Clause *clause, struct quantity *quantity, GError **error)
{
    const char *name = clause->product->mention.product->name,
               *op = clause->action.op ?: "add or remove";
    struct numbers found = sort_numbers(clause, quantity);
    const Token *count = found.count ?: found.article;
    bool sets = g_str_equal(op, "set");

    if (found.has_spare)
        return ask(error, "I see more than one number for %s. How many do you mean?", name);
    if (!count || may_be_a_model(clause, count) || may_be_thousands(clause, count))
        return sets ? ask(error, "How many %s are there now?", name)
                    : ask(error, "How many %s should I %s?", name, op);

    quantity->count = found.count ? count->word->value : 1;
    if (!apply_unit(clause, &found, count, &quantity->count, error))
        return false;
    /* "2 boxes at 30 each" is no price for one piece. */
    if (quantity->count != (found.count ? count->word->value : 1))
        quantity->unit_cost = -1;
    if (quantity->count > MAX_QUANTITY)
        return ask(error, "That is more than a million %s. How many do you mean?", name);
    if (quantity->count < 1e-6 && !sets)
        return ask(error, "That would change nothing. How many %s should I %s?", name, op);
    return true;
}
