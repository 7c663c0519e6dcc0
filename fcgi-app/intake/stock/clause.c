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
        if (token->role != ROLE_UNKNOWN || (clause->action.op && !is_accessory))
            continue;
        if (is_accessory ||
            (before == ROLE_PRODUCT && (span_has_verb(clause->span) || after == ROLE_NUMBER)) ||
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

    if (!stock)
        return ask(error, "How many %s should I add or remove, or what is the count?",
                   product->name);
    return ask(error, "%s has %s in stock. How many should I add or remove, or what is the count?",
               product->name, stock);
}

bool clause_check(const Clause *clause, GError **error)
{
    if (!clause->action.op && (find(clause, ROLE_DENIAL) || span_has(clause->span, "no")))
        return ask(error, "That sounds like something not to do, so I have proposed nothing. "
                          "What should change?");
    if (!check_product(clause, error))
        return false;
    return clause->action.op || (!find(clause, ROLE_DOUBT) && !find(clause, ROLE_VAGUE)) ||
           ask_what_happened(clause, error);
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
    g_autofree char *said = g_strdup_printf("%.*s", QUOTED(clause, clause->product));
    json_object *row = json_texts("product", mention->product->name, "op", clause->action.op,
                                  "cause", clause->action.cause, "raw", raw, NULL);

    json_set_text(row, "description", said);
    json_set_int(row, "product_id", json_get_int(mention->product->row, "id"));
    json_set_double(row, "quantity", quantity.count);
    json_set_double(row, "confidence", mention->confidence);
    if (quantity.unit_cost >= 0 && !g_strcmp0(clause->action.op, "add"))
        json_set_double(row, "unit_cost", quantity.unit_cost);
    return row;
}
