#include "intake/stock/clause.h"

#include <string.h>

#include "intake/stock/quantity.h"

#define ask(error, ...) fail(error, ERROR_UNREADABLE, __VA_ARGS__)
#define QUOTED(clause, token)                                                                      \
    (int)((token)->end - (token)->start), (clause)->source + (token)->start

bool role_is_verb(enum role role)
{
    return role >= ROLE_ADD && role <= ROLE_EMPTY;
}

static const Token *find(const Clause *clause, enum role role)
{
    for (size_t i = 0; i < clause->count; i++)
        if (clause->tokens[i].role == role)
            return &clause->tokens[i];
    return NULL;
}

/* Whether `second` comes after `first` with nothing but "a" or filler between them. */
static bool has_pair(const Clause *clause, enum role first, enum role second)
{
    enum role last = ROLE_BREAK;

    for (size_t i = 0; i < clause->count; i++) {
        enum role role = clause->tokens[i].role;

        if (last == first && role == second)
            return true;
        if (role != ROLE_FILLER && role != ROLE_ONE)
            last = role;
    }
    return false;
}

/* Whether a comma or an "and" stands between a token and the clause's product. */
static bool is_apart(const Clause *clause, const Token *token)
{
    const Token *product = clause->product ?: token;

    for (const Token *t = MIN(token, product); t < MAX(token, product); t++)
        if (t->role == ROLE_BREAK)
            return true;
    return false;
}

/* Rice comes in bags, but a "laptop bag" is no laptop. */
static bool is_accessory(const Token *token)
{
    return token->role == ROLE_PIECE &&
           (same_noun(token->word->text, "bag") || same_noun(token->word->text, "pack"));
}

/*
 * An unknown word next to the product or the number may change either, as in "keyboard covers".
 * One that stands apart may be a second product, which must not be dropped in silence.
 */
static const Token *find_stranger(const Clause *clause)
{
    for (size_t i = 0; i < clause->count; i++) {
        enum role before = i > 0 ? clause->tokens[i - 1].role : ROLE_BREAK;
        enum role after = i + 1 < clause->count ? clause->tokens[i + 1].role : ROLE_BREAK;
        bool is_a_party = before == ROLE_FROM || before == ROLE_TO || before == ROLE_BY;

        if (before == ROLE_PRODUCT && clause->tokens[i - 1].mention.is_by_kind &&
            is_accessory(&clause->tokens[i]))
            return &clause->tokens[i];
        if (clause->tokens[i].role == ROLE_UNKNOWN &&
            (before == ROLE_PRODUCT || after == ROLE_PRODUCT || before == ROLE_NUMBER ||
             (!is_a_party && (after == ROLE_NUMBER || is_apart(clause, &clause->tokens[i])))))
            return &clause->tokens[i];
    }
    return NULL;
}

static bool ask_for_product(const Clause *clause, GError **error)
{
    const Token *first = find_stranger(clause);

    if (!first && !(first = find(clause, ROLE_UNKNOWN)))
        return ask(error, "Which product do you mean?");

    Token phrase = *first;

    for (const Token *t = first; t < clause->tokens + clause->count && t->role == ROLE_UNKNOWN; t++)
        phrase.end = t->end;
    return ask(error, "I found no product called “%.*s”. Which one do you mean?",
               QUOTED(clause, &phrase));
}

static bool ask_which(const Clause *clause, GError **error)
{
    const struct mention *mention = &clause->product->mention;
    g_autoptr(GString) names = g_string_new(mention->product->name);
    size_t most = G_N_ELEMENTS(mention->rivals);

    for (size_t i = 0; i < most && mention->rivals[i]; i++)
        g_string_append_printf(names, "%s%s",
                               i + 1 == most || mention->rivals[i + 1] ? ", " : " or ",
                               mention->rivals[i]->name);
    return ask(error, "Which do you mean by “%.*s”: %s%s?", QUOTED(clause, clause->product),
               names->str, mention->rivals[most - 1] ? " or another" : "");
}

static bool check_product(const Clause *clause, GError **error)
{
    const Token *stranger = find_stranger(clause);

    if (!clause->product)
        return ask_for_product(clause, error);
    if (stranger)
        return ask(error, "I do not know “%.*s” here. Do you mean %s, and how many?",
                   QUOTED(clause, stranger), clause->product->mention.product->name);
    return !clause->product->mention.rivals[0] || ask_which(clause, error);
}

static bool ask_what_happened(const Clause *clause, GError **error)
{
    const Product *product = clause->product->mention.product;
    const char *stock = json_object_get_string(json_get(product->row, "stock"));

    return ask(error, "%s has %s in stock. How many should I add or remove, or what is the count?",
               product->name, stock ?: "no count of what is");
}

/* Goods that go to a customer leave the shop; those that come from one enter it. */
static bool read_direction(const Clause *clause, bool *adds, bool *removes, const char **cause)
{
    bool has_customer = find(clause, ROLE_CUSTOMER), has_supplier = find(clause, ROLE_SUPPLIER);

    if (find(clause, ROLE_RETURNED)) {
        if (has_customer == has_supplier && !*adds && !*removes)
            return false;
        *adds |= has_customer && !has_supplier;
        *removes |= has_supplier && !has_customer;
        *cause = "returned";
    } else if (find(clause, ROLE_BOUGHT) || (find(clause, ROLE_GOT) && has_customer)) {
        /* "Delivered 3 to Acme" */
        bool is_sale = has_customer ? !has_pair(clause, ROLE_FROM, ROLE_CUSTOMER)
                                    : !has_supplier && has_pair(clause, ROLE_TO, ROLE_UNKNOWN);

        if (is_sale && !has_customer)
            return true; /* with no direction, so the user is asked */
        *adds |= !is_sale;
        *removes |= is_sale;
        *cause = is_sale ? "sold" : "received";
    }
    return true;
}

static const char *plain_cause(const Clause *clause)
{
    if (find(clause, ROLE_LOST))
        return "lost";
    if (find(clause, ROLE_SOLD))
        return "sold";
    return find(clause, ROLE_REMOVE) ? "adjusted" : "received";
}

static bool read_action(Clause *clause, GError **error)
{
    const char *cause = plain_cause(clause);
    bool adds = find(clause, ROLE_ADD) || find(clause, ROLE_RECEIVED);
    bool removes = find(clause, ROLE_REMOVE) || find(clause, ROLE_SOLD) || find(clause, ROLE_LOST);
    bool has_number = find(clause, ROLE_NUMBER);
    bool targets = has_pair(clause, ROLE_TO, ROLE_NUMBER) && !find(clause, ROLE_SOLD);
    bool sets = find(clause, ROLE_SET);
    bool is_relative = has_pair(clause, ROLE_BY, ROLE_NUMBER);

    if (!read_direction(clause, &adds, &removes, &cause))
        return ask(error, "Was %s returned by a customer, or to the supplier?",
                   clause->product->mention.product->name);
    if (adds && removes)
        return ask_what_happened(clause, error);

    /* "Sold out", "no keyboards left", "sold all the mice"; but "took 2 out of stock" removes 2. */
    bool empties =
        find(clause, ROLE_EMPTY) || find(clause, ROLE_NO) || (removes && find(clause, ROLE_ALL));

    if (empties && !adds && !has_number) {
        clause->action = (struct action){"set", removes ? cause : "adjusted", .empties = true};
        return true;
    }

    bool moves = adds || removes, got = find(clause, ROLE_GOT);
    bool counts = (sets || targets) && !is_relative;
    bool conflicts = (empties && !removes) || (sets && moves && !targets);
    /* "Update by 5" has no direction, and "we have got 5" may be a count or a delivery. */
    bool is_open = !moves && !counts && (is_relative || has_pair(clause, ROLE_HAVE, ROLE_GOT));

    /* "5 mice are on order" and "5 mice are with Sam" are not counts. */
    bool is_remark = !moves && !counts && !got &&
                     (find(clause, ROLE_UNKNOWN) ||
                      (find(clause, ROLE_LABEL) && !has_pair(clause, ROLE_LABEL, ROLE_NUMBER) &&
                       !g_str_equal(find(clause, ROLE_LABEL)->word->text, "shelf")));

    if (conflicts || is_open || (is_remark && find(clause, ROLE_HAVE)))
        return ask_what_happened(clause, error);
    if (counts || (!moves && !got && find(clause, ROLE_HAVE)))
        clause->action = (struct action){"set", "adjusted"};
    else if (moves || got)
        clause->action = (struct action){removes ? "remove" : "add", cause};
    return true;
}

bool clause_read(Clause *clause, GError **error)
{
    const Token *no = find(clause, ROLE_NO);

    clause->product = find(clause, ROLE_PRODUCT);
    if (find(clause, ROLE_DENIAL) || (no && !has_pair(clause, ROLE_NO, ROLE_PRODUCT)) ||
        (no && (find(clause, ROLE_SOLD) || find(clause, ROLE_LOST) || find(clause, ROLE_REMOVE) ||
                find(clause, ROLE_BOUGHT))))
        return ask(error, "That sounds like something not to do, so I have proposed nothing. "
                          "What should change?");
    if (!check_product(clause, error))
        return false;
    if (find(clause, ROLE_DOUBT) || find(clause, ROLE_VAGUE))
        return ask_what_happened(clause, error);

    clause->verb_follows = true;
    for (const Token *token = clause->tokens; token < clause->product; token++)
        clause->verb_follows &= !role_is_verb(token->role);
    return read_action(clause, error);
}

json_object *clause_row(const Clause *clause, GError **error)
{
    const struct mention *mention = &clause->product->mention;
    struct quantity quantity = {.unit_cost = -1};

    if (!clause->action.op) {
        ask_what_happened(clause, error);
        return NULL;
    }
    if (clause->action.empties && find(clause, ROLE_NUMBER)) {
        ask_what_happened(clause, error);
        return NULL;
    }
    if (!clause->action.empties && !quantity_read(clause, &quantity, error))
        return NULL;

    size_t start = clause->tokens[0].start;
    g_autofree char *raw =
        g_strndup(clause->source + start, clause->tokens[clause->count - 1].end - start);
    json_object *row = json_texts("product", mention->product->name, "op", clause->action.op,
                                  "cause", clause->action.cause, "raw", raw, NULL);

    json_set_int(row, "product_id", json_get_int(mention->product->row, "id"));
    json_set_double(row, "quantity", quantity.count);
    json_set_double(row, "confidence", mention->confidence);
    if (quantity.unit_cost >= 0 && g_str_equal(clause->action.op, "add"))
        json_set_double(row, "unit_cost", quantity.unit_cost);
    return row;
}
