/* Cuts a command into clauses of one product each, and makes a row of each or asks. */
#include "intake/stock/command.h"

#include "intake/stock/direction.h"

#define MAX_NAME_SPAN 12
#define MAX_CLAUSES 60 /* the ways to group them grow with the square */

static void add_slice(json_object *list, const char *text, const GArray *words, size_t from,
                      size_t to)
{
    g_autofree char *slice = words_slice(text, words, from, to);

    json_object_array_add(list, json_object_new_string(slice));
}

static bool is_plain(const Word *word)
{
    return word->kind == WORD_LETTERS && !word->reserved;
}

/* A bare number could be the SKU of anything, so a name has letters or is as long as a bar code. */
static void add_names(json_object *names, const char *text, const GArray *words, size_t from)
{
    bool is_telling = false;

    for (size_t to = from; to < MIN(words->len, from + MAX_NAME_SPAN); to++) {
        const Word *word = word_at(words, to);

        is_telling |= is_plain(word) || (word->kind == WORD_NUMBER && word->value >= 1e6) ||
                      (word->kind == WORD_LETTERS && to > from);
        if (is_telling && word->kind != WORD_MARK)
            add_slice(names, text, words, from, to + 1);
    }
}

/* Where the run of words that begins at `from` meets grammar. */
static size_t end_of_phrase(const GArray *words, size_t from)
{
    size_t to = from + 1;

    for (; to < words->len; to++) {
        const Word *word = word_at(words, to);
        bool is_attached = word->glued && word->kind == WORD_LETTERS;

        if (word->reserved && !is_attached && !word_is(words, to, "-") && !word_is(words, to, "x"))
            break;
    }
    return to;
}

json_object *command_search_terms(const char *text)
{
    g_autoptr(GArray) words = command_words(text);
    json_object *terms = json_object_new_object();
    json_object *names = json_object_new_array(), *phrases = json_object_new_array();

    for (size_t i = 0; i < words->len; i++)
        if (word_at(words, i)->kind != WORD_MARK)
            add_names(names, text, words, i);
    for (size_t i = 0, end; i < words->len; i = end) {
        size_t start = i;

        end = i + 1;
        if (!is_plain(word_at(words, i)))
            continue;
        end = end_of_phrase(words, i);
        start -= i > 0 && word_at(words, i)->glued && word_at(words, i - 1)->kind == WORD_NUMBER;
        add_slice(phrases, text, words, start, end);
    }
    json_set(terms, "names", names);
    json_set(terms, "phrases", phrases);
    return terms;
}

static size_t next_role(const Token *tokens, size_t from, size_t to, enum role role)
{
    while (from < to && tokens[from].role != role)
        from++;
    return from;
}

/* With no comma or "and" between two products, the first takes only what it still lacks. */
static size_t unmarked_cut(const Token *tokens, size_t start, size_t product, size_t next)
{
    bool has_number = next_role(tokens, start, product, ROLE_NUMBER) < product, has_verb = false;
    size_t cut = product + 1;

    for (size_t i = start; i < product; i++)
        has_verb |= role_is_verb(tokens[i].role);
    for (size_t i = cut; i < next; i++) {
        if (tokens[i].role == ROLE_NUMBER && has_number)
            break;
        if ((tokens[i].role == ROLE_NUMBER && !has_number) ||
            (role_is_verb(tokens[i].role) && !has_verb && (start == 0 || has_number)))
            cut = i + 1;
        has_number |= tokens[i].role == ROLE_NUMBER;
        has_verb |= role_is_verb(tokens[i].role);
    }
    return cut;
}

/* Other verbs may be a remark on the product before: "2 mice, broken, and 3 pens". */
static bool is_next_verb(const Token *token)
{
    return role_is_verb(token->role) && !is_kind(token, "wreck") && !is_kind(token, "lose") &&
           !is_kind(token, "left");
}

/* Where the clause that begins at `start` ends: at the last break before the next product. */
static size_t end_of_clause(const Token *tokens, size_t start, size_t count)
{
    size_t product = next_role(tokens, start, count, ROLE_PRODUCT);
    size_t next = next_role(tokens, MIN(product + 1, count), count, ROLE_PRODUCT);

    if (next == count)
        return count;
    /* What follows the first verb after a break is about the next product. */
    size_t cut = count;

    for (size_t i = product + 1; i < next && !(cut < count && is_next_verb(&tokens[i])); i++)
        cut = tokens[i].role == ROLE_BREAK ? i : cut;
    if (cut < count)
        return cut;
    return unmarked_cut(tokens, start, product, next);
}

static GArray *cut_clauses(const char *text, const GArray *all)
{
    const Token *tokens = (const Token *)all->data;
    GArray *clauses = g_array_new(FALSE, FALSE, sizeof(Clause));

    for (size_t start = 0, end; start < all->len; start = end) {
        size_t last = end = end_of_clause(tokens, start, all->len);

        while (start < last && tokens[start].role == ROLE_BREAK)
            start++;
        while (last > start && tokens[last - 1].role == ROLE_BREAK)
            last--;

        Span span = {tokens + start, tokens + last};

        if (start < last)
            g_array_append_val(clauses, ((Clause){text, span, span_find(span, ROLE_PRODUCT)}));
    }
    return clauses;
}

/* A product that is named again with the same action is more likely a correction than a sum. */
static bool is_repeat(const Clause *first, const Clause *clause)
{
    for (const Clause *earlier = first; earlier < clause; earlier++)
        if (earlier->product->mention.product == clause->product->mention.product &&
            !g_strcmp0(earlier->action.op, clause->action.op))
            return !span_has_verb(clause->span) || !g_strcmp0(clause->action.op, "set");
    return false;
}

/* `op` is the user's answer for the clauses that the words leave open. */
static json_object *read_rows(GArray *all, const char *op, GError **error)
{
    Clause *clauses = (Clause *)all->data;
    g_autoptr(json_object) rows = json_object_new_array();

    if (all->len == 0)
        return fail(error, ERROR_UNREADABLE, "What should change? Try “received 12 keyboards”.");
    if (all->len > MAX_CLAUSES)
        return fail(error, ERROR_UNREADABLE, "That is more than %d products. Enter it in parts.",
                    MAX_CLAUSES);
    direction_read(clauses, all->len);
    for (size_t i = 0; i < all->len; i++)
        if (!clause_check(&clauses[i], error))
            return NULL;
    for (Clause *clause = clauses; clause < clauses + all->len; clause++) {
        if (!clause->action.op && op)
            clause->action = (struct action){op, g_str_equal(op, "add") ? "received" : "adjusted"};
        if (is_repeat(clauses, clause))
            return fail(error, ERROR_UNREADABLE, "%s is named twice. How many do you mean in all?",
                        clause->product->mention.product->name);

        json_object *row = clause_row(clause, error);

        if (!row)
            return NULL;
        json_object_array_add(rows, row);
    }
    return g_steal_pointer(&rows);
}

/* NULL if every row has its direction. */
static json_object *ask_direction(json_object *rows)
{
    static const char *const choices[][2] = {
        {"add", "Came in"}, {"remove", "Went out"}, {"set", "Is the count"}};
    g_autoptr(GString) goods = g_string_new(NULL);

    JSON_FOREACH (row, rows)
        if (!json_get(row, "op"))
            g_string_append_printf(goods, "%s%s × %s", goods->len ? " and " : "",
                                   json_get_text(row, "quantity"), json_get_text(row, "product"));
    if (goods->len == 0)
        return NULL;
    g_string_append(goods, ": did they come in or go out, or is that the count?");

    json_object *result = json_texts("question", goods->str, NULL);

    json_set(result, "choices", json_object_new_array());
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        json_object_array_add(json_get(result, "choices"),
                              json_texts("op", choices[i][0], "label", choices[i][1], NULL));
    return result;
}

json_object *command_parse(const char *text, json_object *shop, const char *op)
{
    g_autoptr(GPtrArray) catalogue = catalogue_new(json_get(shop, "products"));
    g_autoptr(GArray) words = command_words(text);
    g_autoptr(GArray) tokens = command_tokens(words, catalogue, json_get(shop, "suppliers"));
    g_autoptr(GArray) clauses = cut_clauses(text, tokens);
    g_autoptr(GError) doubt = NULL;
    g_autoptr(json_object) rows = read_rows(clauses, op, &doubt);
    json_object *result = rows ? ask_direction(rows) : json_texts("question", doubt->message, NULL);
    Span all = {(Token *)tokens->data, tokens->len ? (Token *)tokens->data + tokens->len : NULL};

    if (result) {
        json_set_bool(result, "is_beyond_parser",
                      span_find(all, ROLE_UNKNOWN) && span_find(all, ROLE_PRODUCT) &&
                          !span_find(all, ROLE_DENIAL) && !span_find(all, ROLE_DOUBT));
        return result;
    }
    result = json_object_new_object();
    json_set(result, "rows", g_steal_pointer(&rows));
    return result;
}
