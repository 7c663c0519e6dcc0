/* Judges only plain cases, such as "the X costs $5", where no other reading is possible. */
#include "agent/facts/products.h"

#include "agent/facts/match.h"

#define LINKING_WORDS                                                                              \
    "is are costs cost sells retails priced price for at only just currently now : - ( |"
#define MOST_LINKING_WORDS 6
/* After these a name is not the subject: "a case for the X is", "X and Y cost". */
#define ASIDE_WORDS "and or & with for to than vs versus + /"

static void add_products(GPtrArray *products, const GPtrArray *steps)
{
    for (guint i = steps ? steps->len : 0; i-- > 0;) {
        JSON_FOREACH (product, json_get(((Step *)steps->pdata[i])->result, "products"))
            g_ptr_array_add(products, product);
    }
}

/* The latest first. */
static GPtrArray *products_looked_up(const Turn *turn)
{
    GPtrArray *products = g_ptr_array_new();

    add_products(products, turn->steps);
    for (guint i = turn->history ? turn->history->len : 0; i-- > 0;)
        add_products(products, ((Message *)turn->history->pdata[i])->steps);
    return products;
}

static const char *name_of(json_object *product)
{
    return json_get_text(product, "name") ?: "";
}

/* Whether the product's whole name stands just before the token at `end`. */
static bool is_subject(Tokens *tokens, int end, json_object *product)
{
    g_autoptr(Tokens) words = tokens_new();

    tokens_append(words, name_of(product), -1);
    tokens_end(words);

    int count = (int)words->list->len, first = end - count;

    if (!count || first < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (!g_str_equal(token_at(words, i)->text, token_at(tokens, first + i)->text))
            return false;
    }
    first -= token_is(token_at(tokens, first - 1), "the a an our your");
    return !token_is(token_at(tokens, first - 1), ASIDE_WORDS);
}

/* A line break links only to a labelled price: a bare one may head the next item of a list. */
static int skip_linking_words(Tokens *tokens, int price)
{
    const char *words = LINKING_WORDS;
    int at = price;

    for (; at > price - MOST_LINKING_WORDS && token_is(token_at(tokens, at - 1), words); at--) {
        if (token_is(token_at(tokens, at - 1), "price"))
            words = LINKING_WORDS " \n";
    }
    return at;
}

static bool has_price(json_object *product, const struct fact *said)
{
    g_autoptr(Scan) scan = scan_text(json_get_text(product, "price_text") ?: "");

    SCAN_FOREACH (known, scan) {
        if (match_loosely(said, known))
            return true;
    }
    return false;
}

static bool is_anothers_price(const GPtrArray *products, Tokens *tokens, const struct fact *said)
{
    int subject_end = skip_linking_words(tokens, said->first);
    bool names_one = false, is_a_price = false;

    for (guint i = 0; i < products->len; i++) {
        bool is_named = is_subject(tokens, subject_end, products->pdata[i]);
        bool is_its_price = has_price(products->pdata[i], said);

        if (is_named && is_its_price)
            return false;
        names_one |= is_named;
        is_a_price |= is_its_price;
    }
    return names_one && is_a_price;
}

/* "It" is plain only while the conversation has met a single product. */
static json_object *find_subject(const GPtrArray *products, Tokens *tokens, int end)
{
    bool is_single = products->len > 0;

    for (guint i = 0; i < products->len; i++) {
        if (is_subject(tokens, end, products->pdata[i]))
            return products->pdata[i];
        is_single &= g_str_equal(name_of(products->pdata[i]), name_of(products->pdata[0]));
    }
    return is_single && token_is(token_at(tokens, end - 1), "it it's they they're")
               ? products->pdata[0]
               : NULL;
}

bool products_contradict(const Turn *turn, Tokens *tokens, const struct fact *said)
{
    if (said->kind != FACT_MONEY && said->kind != FACT_AVAILABILITY)
        return false;

    g_autoptr(GPtrArray) products = products_looked_up(turn);

    if (said->kind == FACT_MONEY)
        return is_anothers_price(products, tokens, said);

    json_object *subject = find_subject(products, tokens, said->subject_end);

    return json_get(subject, "in_stock") && json_get_bool(subject, "in_stock") != (said->value > 0);
}
