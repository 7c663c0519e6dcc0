/* Cuts a command into tokens, and the tokens into clauses of one product each. */
#include "intake/stock/command.h"

#include "intake/stock/clause.h"

#define MAX_NAME_SPAN 12

/* "Bottles" is grammar in "5 bottles of oil", but may be the product in "5 bottles". */
static GArray *split_command(const char *text)
{
    GArray *words = words_from(text);

    for (size_t i = 0, length; i < words->len; i += length) {
        enum role role = lexicon_role(words, i, words->len, &length);
        bool may_be_goods =
            (role == ROLE_PIECE || role == ROLE_CASE) && !word_is(words, i + 1, "of");

        for (size_t j = i; j < i + length; j++)
            word_at(words, j)->reserved =
                role != ROLE_UNKNOWN && role != ROLE_NUMBER && !may_be_goods;
    }
    return words;
}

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
    g_autoptr(GArray) words = split_command(text);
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

/* A lower-case x before a number multiplies, even where the name goes on with one: "ProBook x4". */
static void give_back_times(const GArray *words, struct mention *mention)
{
    if (mention->lacks_number && word_is(words, mention->end - 1, "x") &&
        !word_at(words, mention->end - 1)->capital) {
        mention->end--;
        mention->lacks_number = false;
    }
}

static enum role role_in_context(const GArray *words, size_t i, size_t limit, size_t *length)
{
    static const char *const question_openers[] = {"is", "are",  "was", "has",
                                                   "do", "does", "did", NULL};
    const Word *word = word_at(words, i);
    const Word *next = i + 1 < words->len ? word + 1 : NULL;
    enum role role = lexicon_role(words, i, limit, length);

    if (word_is(words, i, "-") && next && next->kind == WORD_NUMBER && next->glued)
        return word->glued ? ROLE_VAGUE : ROLE_REMOVE; /* a range, or a sign */
    if (word_is(words, i, ".") && next && next->kind == WORD_NUMBER && next->glued)
        return ROLE_VAGUE;
    if (i == 0 && g_strv_contains(question_openers, word->text))
        return ROLE_DOUBT;
    if (word_is(words, i, "?") && (word_is(words, 0, "can") || word_is(words, 0, "could")) &&
        word_is(words, 1, "you"))
        return ROLE_FILLER;
    return role == ROLE_UNKNOWN ? lexicon_mistyped_verb(word->text) : role;
}

static void add_token(GArray *tokens, const GArray *words, size_t from, size_t to, Token token)
{
    token.word = word_at(words, from);
    token.start = token.word->start;
    token.end = word_at(words, to - 1)->end;
    g_array_append_val(tokens, token);
}

static void add_grammar(GArray *tokens, const GArray *words, size_t from, size_t to)
{
    for (size_t length; from < to; from += length) {
        enum role role = role_in_context(words, from, to, &length);

        add_token(tokens, words, from, from + length, (Token){.role = role});
    }
}

/* Products are found first, so that the digits and the "and" in a name are never grammar. */
static GArray *tokenise(const GArray *words, const GPtrArray *catalogue)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    size_t done = 0;

    for (size_t i = 0; i < words->len; i = MAX(i + 1, done)) {
        Token token = {.role = ROLE_PRODUCT};

        if (!catalogue_find_mention(catalogue, words, i, &token.mention))
            continue;
        give_back_times(words, &token.mention);
        add_grammar(tokens, words, done, i);
        done = token.mention.end;
        add_token(tokens, words, i, done, token);
    }
    add_grammar(tokens, words, done, words->len);
    return tokens;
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

/* Where the clause that begins at `start` ends: at the last break before the next product. */
static size_t end_of_clause(const Token *tokens, size_t start, size_t count)
{
    size_t product = next_role(tokens, start, count, ROLE_PRODUCT);
    size_t next = next_role(tokens, MIN(product + 1, count), count, ROLE_PRODUCT);

    if (next == count)
        return count;
    for (size_t i = next; i > product; i--)
        if (tokens[i].role == ROLE_BREAK)
            return i;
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
        if (start < last)
            g_array_append_val(clauses, ((Clause){text, tokens + start, last - start}));
    }
    return clauses;
}

/* "Received 2 mice and 3 monitors" lends its verb forwards; "2 mice and 3 monitors broke", back. */
static void share_verbs(Clause *clauses, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!clauses[i].action.op && clauses[i - 1].action.op && !clauses[i - 1].verb_follows) {
            clauses[i].action = clauses[i - 1].action;
            clauses[i].verb_follows = false;
        }
    for (size_t i = count - 1; i > 0; i--)
        if (!clauses[i - 1].action.op && clauses[i].verb_follows)
            clauses[i - 1].action = clauses[i].action;
}

static json_object *read_rows(GArray *all, GError **error)
{
    Clause *clauses = (Clause *)all->data;
    g_autoptr(json_object) rows = json_object_new_array();

    if (all->len == 0)
        return fail(error, ERROR_UNREADABLE, "What should change? Try “received 12 keyboards”.");
    for (size_t i = 0; i < all->len; i++)
        if (!clause_read(&clauses[i], error))
            return NULL;
    share_verbs(clauses, all->len);
    for (size_t i = 0; i < all->len; i++) {
        json_object *row = clause_row(&clauses[i], error);

        if (!row)
            return NULL;
        json_object_array_add(rows, row);
    }
    return g_steal_pointer(&rows);
}

json_object *command_parse(const char *text, json_object *products)
{
    g_autoptr(GPtrArray) catalogue = catalogue_new(products);
    g_autoptr(GArray) words = split_command(text);
    g_autoptr(GArray) tokens = tokenise(words, catalogue);
    g_autoptr(GArray) clauses = cut_clauses(text, tokens);
    g_autoptr(GError) doubt = NULL;
    json_object *rows = read_rows(clauses, &doubt);

    if (!rows)
        return json_texts("question", doubt->message, NULL);

    json_object *result = json_object_new_object();

    json_set(result, "rows", rows);
    return result;
}
