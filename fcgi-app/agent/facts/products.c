/*
 * Finds the variants that a clause is about by elimination: first by the clause's own words, then
 * by the answer before it, then by what the customer asked.
 */
#include "agent/facts/products.h"

#include "agent/facts/match.h"
#include "search/terms.h"
#include "text/money.h"
#include "text/words.h"

#define LINKING_WORDS WORDS("${linking} : - ( ) | \n")
/* After these a name is not the subject: "a case for the X is", "delivery on the X is". */
#define ASIDE_WORDS "and or & with for to on than vs versus +"
#define MOST_WORDS 64 /* the bits of a mask */
#define MOST_QUESTIONS 2

struct candidate {
    json_object *product;
    GArray *terms;
    int name_terms;   /* how many of them are its name's */
    guint64 named_by; /* which words of the stretch in hand */
};

static void free_candidate(struct candidate *candidate)
{
    g_array_unref(candidate->terms);
    g_free(candidate);
}

/* 0 for a token that names nothing. */
static guint32 term_at(Tokens *tokens, int at)
{
    static const char *const sizes[] = {"s", "m", "l"};
    const struct token *token = token_at(tokens, at);
    int size = token_rank(token, "small medium large");

    if (token->type == TOKEN_MARK || !*token->text || words_is_common(token->text))
        return 0;
    return term_of(size < 0 ? token->text : sizes[size]);
}

static Tokens *tokens_of(const char *text)
{
    Tokens *tokens = tokens_new();

    tokens_append(tokens, text ?: "", -1);
    tokens_end(tokens);
    return tokens;
}

static void add_terms(GArray *terms, const char *text)
{
    g_autoptr(Tokens) tokens = tokens_of(text);

    STRETCH_FOREACH (at, stretch_of(tokens)) {
        guint32 term = term_at(tokens, at);

        if (term)
            g_array_append_val(terms, term);
    }
}

static void add_product(GPtrArray *candidates, json_object *product)
{
    const char *name = json_get_text(product, "name");

    for (guint i = 0; i < candidates->len; i++) {
        json_object *other = ((struct candidate *)candidates->pdata[i])->product;

        if (!g_strcmp0(name, json_get_text(other, "name")) &&
            json_object_equal(json_get(product, "price_text"), json_get(other, "price_text")))
            return;
    }

    struct candidate *candidate = g_new(struct candidate, 1);

    *candidate = (struct candidate){product, g_array_new(false, false, sizeof(guint32))};
    add_terms(candidate->terms, name);
    candidate->name_terms = (int)candidate->terms->len;
    add_terms(candidate->terms, json_get_text(product, "category"));
    g_ptr_array_add(candidates, candidate);
}

static void add_steps(GPtrArray *candidates, const GPtrArray *steps)
{
    for (guint i = steps ? steps->len : 0; i-- > 0;) {
        json_object *result = ((Step *)steps->pdata[i])->result;

        JSON_FOREACH (product, json_get(result, "products"))
            add_product(candidates, product);
        /* Those are only the first few of each offer's. */
        JSON_FOREACH (offer, json_get(result, "offers"))
            JSON_FOREACH (variant, json_get(offer, "variants"))
                add_product(candidates, variant);
    }
}

/* Each variant once, as its latest look-up gave it. */
static GPtrArray *looked_up(const Turn *turn)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func((GDestroyNotify)free_candidate);

    add_steps(candidates, turn->steps);
    for (guint i = turn->history ? turn->history->len : 0; i-- > 0;)
        add_steps(candidates, ((Message *)turn->history->pdata[i])->steps);
    return candidates;
}

static bool has_term(const struct candidate *candidate, guint32 term)
{
    for (guint i = 0; term && i < candidate->terms->len; i++)
        if (g_array_index(candidate->terms, guint32, i) == term)
            return true;
    return false;
}

/* Whether another candidate matches all these words and more, or over twice as many. */
static bool is_outnamed(const GPtrArray *candidates, guint64 named_by)
{
    for (guint i = 0; i < candidates->len; i++) {
        guint64 other = ((struct candidate *)candidates->pdata[i])->named_by;

        if ((other != named_by && (other & named_by) == named_by) ||
            __builtin_popcountll(other) > 2 * __builtin_popcountll(named_by))
            return true;
    }
    return false;
}

/* Drops each variant that the words name less fully than another. False if they name none. */
static bool narrow(GPtrArray *candidates, struct stretch words, const struct fact *except)
{
    bool names_one = false;

    words = stretch_from(words, words.end - MOST_WORDS);
    for (guint i = 0; i < candidates->len; i++)
        ((struct candidate *)candidates->pdata[i])->named_by = 0;
    STRETCH_FOREACH (at, words) {
        guint32 term =
            except && at >= except->first && at < except->end ? 0 : term_at(words.tokens, at);

        for (guint i = 0; i < candidates->len; i++) {
            struct candidate *candidate = candidates->pdata[i];

            candidate->named_by |= (guint64)has_term(candidate, term) << (at - words.first);
            names_one |= candidate->named_by != 0;
        }
    }
    for (guint i = candidates->len; i-- > 0;)
        if (is_outnamed(candidates, ((struct candidate *)candidates->pdata[i])->named_by))
            g_ptr_array_remove_index(candidates, i);
    return names_one;
}

static void narrow_by_context(GPtrArray *candidates, const Turn *turn, struct stretch clause)
{
    for (int end = clause.first; end > 0 && candidates->len > 1;) {
        int first = end - 1;

        while (first > 0 && !token_ends_sentence(clause.tokens, first - 1))
            first--;
        narrow(candidates, (struct stretch){clause.tokens, first, end}, NULL);
        end = first;
    }

    const char *question = turn->message;

    for (guint i = turn->history->len, asked = 0; question && asked < MOST_QUESTIONS; asked++) {
        g_autoptr(Tokens) tokens = tokens_of(question);

        narrow(candidates, stretch_of(tokens), NULL);
        for (question = NULL; !question && i > 0;) {
            const Message *message = turn->history->pdata[--i];

            question = g_str_equal(message->role, "user") ? message->content : NULL;
        }
    }
}

static bool states_amount(const char *text, const struct fact *said)
{
    g_autoptr(Scan) scan = text ? scan_text(text) : NULL;

    for (guint i = 0; scan && i < scan->facts->len; i++) {
        const struct fact *known = &g_array_index(scan->facts, struct fact, i);

        if (known->kind == FACT_MONEY && match_loosely(said, known))
            return true;
    }
    return false;
}

static bool is_true_of(json_object *product, const struct fact *said)
{
    if (said->kind == FACT_MONEY)
        return !json_get(product, "price_text") ||
               states_amount(json_get_text(product, "price_text"), said) ||
               states_amount(json_get_text(product, "regular_price_text"), said);
    if (json_get_bool(product, "on_backorder"))
        return said->value == 0 || said->casual;
    return !json_get(product, "in_stock") ||
           json_get_bool(product, "in_stock") == (said->value > 0);
}

static bool is_true_of_any(const GPtrArray *candidates, const struct fact *said)
{
    for (guint i = 0; i < candidates->len; i++)
        if (is_true_of(((struct candidate *)candidates->pdata[i])->product, said))
            return true;
    return false;
}

static bool is_in_a_passage(const Turn *turn, const struct fact *said)
{
    for (guint i = 0; i < turn->steps->len; i++) {
        JSON_FOREACH (passage, json_get(((Step *)turn->steps->pdata[i])->result, "passages"))
            if (states_amount(json_get_text(passage, "text"), said))
                return true;
    }
    return false;
}

/* "The X costs $5" and "it is $5" give a product's price, where "delivery is $5" does not. */
static bool is_priced_outright(const GPtrArray *candidates, struct stretch clause, int price)
{
    int at = price - 1;

    while (at >= clause.first && token_is(token_at(clause.tokens, at), LINKING_WORDS))
        at--;
    if (at == price - 1 || at < clause.first)
        return false;
    for (guint i = 0; i < candidates->len; i++)
        if (has_term(candidates->pdata[i], term_at(clause.tokens, at)))
            return true;
    return false;
}

static bool has_aside(struct stretch lead)
{
    while (token_is(token_at(lead.tokens, lead.end - 1), LINKING_WORDS))
        lead.end--;
    STRETCH_FOREACH (at, lead) {
        if (token_is(token_at(lead.tokens, at), ASIDE_WORDS))
            return true;
    }
    return false;
}

/* "The Sock" is that product, though the talk has been of the Wool Sock. */
static bool is_true_of_one_named_whole(const GPtrArray *candidates, const struct fact *said)
{
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = candidates->pdata[i];

        if (__builtin_popcountll(candidate->named_by) >= candidate->name_terms &&
            is_true_of(candidate->product, said))
            return true;
    }
    return false;
}

/* "X is $5 and Y is $7" is one clause with two subjects. */
static struct stretch words_about(struct stretch sentence, const struct fact *said)
{
    struct stretch clause = stretch_clause(sentence, said->first);
    bool has_fact = false;

    STRETCH_FOREACH (at, stretch_before(clause, said->first)) {
        const struct token *token = token_at(clause.tokens, at);

        has_fact |= token_is(token, "stock sold") ||
                    (token->type == TOKEN_MARK && money_sign_length(token->text));
        if (has_fact && token_is(token, "and or"))
            clause.first = at + 1;
    }
    STRETCH_FOREACH (at, stretch_from(clause, said->end)) {
        if (token_is(token_at(clause.tokens, at), "and or"))
            return stretch_before(clause, at);
    }
    return clause;
}

static char *describe(json_object *product, const struct fact *said)
{
    const char *stock = said->value > 0 ? "not in stock" : "in stock";

    return g_strdup_printf("%s is %s", json_get_text(product, "name"),
                           said->kind == FACT_MONEY ? json_get_text(product, "price_text") : stock);
}

bool products_contradict(const Turn *turn, struct stretch sentence, const struct fact *said,
                         char **truth)
{
    g_autoptr(GPtrArray) candidates = looked_up(turn);
    struct stretch clause = words_about(sentence, said);
    bool is_price = said->kind == FACT_MONEY;

    if ((!is_price && said->kind != FACT_AVAILABILITY) || !candidates->len ||
        stretch_asks(stretch_clause(sentence, said->first)))
        return false;
    if (is_price && has_aside(stretch_before(clause, said->first)))
        return false;
    if (is_price && !is_priced_outright(candidates, clause, said->first) &&
        (!is_true_of_any(candidates, said) || is_in_a_passage(turn, said)))
        return false;

    bool is_named = narrow(candidates, clause, said);

    bool refers_back = stretch_has(clause, "it") ||
                       (is_price && tokens_clause_has(clause.tokens, said->first - 1, "price"));

    if ((!is_named && !refers_back && (said->casual || is_price)) ||
        stretch_has(clause, "others") || is_true_of_one_named_whole(candidates, said))
        return false;
    narrow_by_context(candidates, turn, clause);
    if (is_true_of_any(candidates, said))
        return false;
    *truth = describe(((struct candidate *)candidates->pdata[0])->product, said);
    return true;
}

static bool costs_more(json_object *product, double amount)
{
    g_autoptr(Scan) scan = scan_text(json_get_text(product, "price_text") ?: "");

    return scan->facts->len && g_array_index(scan->facts, struct fact, 0).value > amount;
}

bool products_exceed(const Turn *turn, struct stretch sentence, const struct fact *budget)
{
    g_autoptr(GPtrArray) candidates = looked_up(turn);

    if (budget->kind != FACT_MONEY || !stretch_has(sentence, "within") ||
        stretch_has(sentence, "denial") || !narrow(candidates, sentence, budget))
        return false;
    for (guint i = 0; i < candidates->len; i++)
        if (!costs_more(((struct candidate *)candidates->pdata[i])->product, budget->value))
            return false;
    return true;
}
