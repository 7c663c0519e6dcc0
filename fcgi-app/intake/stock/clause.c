#include "intake/stock/clause.h"

#include "intake/stock/quantity.h"

#define ask(error, ...) fail(error, ERROR_UNREADABLE, __VA_ARGS__)
#define QUOTED(clause, token)                                                                      \
    (int)((token)->end - (token)->start), (clause)->source + (token)->start

static const Token *find(const Clause *clause, enum role role)
{
    return span_find(clause->span, role);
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

static bool has_verb(const Clause *clause)
{
    SPAN_FOREACH(token, clause->span)
    if (role_is_verb(token->role))
        return true;
    return false;
}

/*
 * A word between the number and the product may change either, and so may one after the product,
 * as in "keyboard covers" or "laptop bags", unless it is the only word that could be the verb. One
 * that stands apart may be a second product, which must not be dropped in silence.
 */
static const Token *find_stranger(const Clause *clause)
{
    SPAN_FOREACH(token, clause->span)
    {
        enum role before = token > clause->span.first ? token[-1].role : ROLE_BREAK;
        enum role after = token + 1 < clause->span.end ? token[1].role : ROLE_BREAK;
        bool is_accessory =
            before == ROLE_PRODUCT && catalogue_is_accessory_word(token->word->text);

        if (token->role == ROLE_PIECE && is_accessory && token[-1].mention.is_by_kind)
            return token;
        if (token->role != ROLE_UNKNOWN)
            continue;
        if (is_accessory ||
            (before == ROLE_PRODUCT && (has_verb(clause) || after == ROLE_NUMBER)) ||
            after == ROLE_PRODUCT || before == ROLE_NUMBER ||
            (before == ROLE_BREAK && is_apart(clause, token) &&
             (token > clause->product || after == ROLE_BREAK)))
            return token;
    }
    return NULL;
}

static bool ask_for_product(const Clause *clause, GError **error)
{
    const Token *first = find_stranger(clause);

    if (!first && !(first = find(clause, ROLE_UNKNOWN)))
        return ask(error, "Which product do you mean?");

    Token phrase = *first;

    for (const Token *t = first; t < clause->span.end && t->role == ROLE_UNKNOWN; t++)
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

/* "No keyboards left" is a count; "no keyboards sold" and "no, 6" are not. */
static bool is_denial(const Clause *clause)
{
    const Token *no = find(clause, ROLE_NO);

    SPAN_FOREACH(token, clause->span)
    if (token->role == ROLE_DENIAL || (no && role_moves(token->role) && token->role != ROLE_GET))
        return true;
    return no && span_near(clause->span, no, 1)->role != ROLE_PRODUCT;
}

static bool is_plan(const Clause *clause)
{
    const Token *intent = find(clause, ROLE_INTENT);
    enum role verb = intent ? span_near(clause->span, intent, 1)->role : ROLE_ADD;

    return find(clause, ROLE_DOUBT) || (verb != ROLE_ADD && verb != ROLE_REMOVE &&
                                        verb != ROLE_SET && verb != ROLE_LOSE && verb != ROLE_HAVE);
}

bool clause_check(Clause *clause, GError **error)
{
    clause->product = find(clause, ROLE_PRODUCT);
    if (is_denial(clause))
        return ask(error, "That sounds like something not to do, so I have proposed nothing. "
                          "What should change?");
    if (!check_product(clause, error))
        return false;
    return (!is_plan(clause) && !find(clause, ROLE_VAGUE)) || ask_what_happened(clause, error);
}

json_object *clause_row(const Clause *clause, GError **error)
{
    const struct mention *mention = &clause->product->mention;
    struct quantity quantity = {.unit_cost = -1};

    if (!clause->action.op && !find(clause, ROLE_NUMBER) && !find(clause, ROLE_ONE)) {
        ask_what_happened(clause, error);
        return NULL;
    }
    if (!clause->action.empties && !quantity_read(clause, &quantity, error))
        return NULL;

    size_t start = clause->span.first->start;
    g_autofree char *raw = g_strndup(clause->source + start, clause->span.end[-1].end - start);
    json_object *row = json_texts("product", mention->product->name, "op", clause->action.op,
                                  "cause", clause->action.cause, "raw", raw, NULL);

    json_set_int(row, "product_id", json_get_int(mention->product->row, "id"));
    json_set_double(row, "quantity", quantity.count);
    json_set_double(row, "confidence", mention->confidence);
    if (quantity.unit_cost >= 0 && !g_strcmp0(clause->action.op, "add"))
        json_set_double(row, "unit_cost", quantity.unit_cost);
    return row;
}
