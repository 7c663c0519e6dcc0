#include "intake/stock/tokens.h"

#include "text/units.h"
#include "text/wordlist.h"

/* "Bottles" is grammar in "5 bottles of oil", but may be the product in "5 bottles". */
GArray *command_words(const char *text)
{
    GArray *words = words_from(text);

    for (size_t i = 0, length; i < words->len; i += length) {
        enum role role = group_role(lexicon_group(words, i, words->len, &length));
        bool may_be_goods =
            (role == ROLE_PIECE || role == ROLE_CASE) && !word_is(words, i + 1, "of");

        for (size_t j = i; j < i + length; j++)
            word_at(words, j)->reserved =
                role != ROLE_UNKNOWN && role != ROLE_NUMBER && !may_be_goods;
    }
    return words;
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

/* "+5" and "-3" are signs, but "5-6" is a range, and other dashes and pluses may make a list. */
static const char *group_of_sign(const GArray *words, size_t i)
{
    const Word *word = word_at(words, i);
    bool has_number = i + 1 < words->len && word[1].kind == WORD_NUMBER;

    if (*word->text == '+')
        return i == 0 || (has_number && word[1].glued && !word->glued) ? "verb sign" : "break";
    if (!has_number || !word[1].glued)
        return "filler";
    return word->glued ||
                   (i > 1 && word_is(words, i - 1, "\n") && word_at(words, 0)->kind != WORD_MARK)
               ? "vague"
               : "verb sign";
}

/* A capital says nothing where every word has one. */
static bool is_name(const GArray *words, const Word *word)
{
    for (size_t i = 0; i < words->len && word->capital; i++)
        if (word_at(words, i)->kind == WORD_LETTERS && !word_at(words, i)->capital)
            return true;
    return false;
}

static const char *group_in_context(const GArray *words, size_t i, size_t limit, size_t *length)
{
    const Word *word = word_at(words, i);
    const Word *next = i + 1 < words->len ? word + 1 : NULL;
    const char *group = lexicon_group(words, i, limit, length);

    if (word_is(words, i, "-") || word_is(words, i, "+"))
        return group_of_sign(words, i);
    if (word_is(words, i, ".") && next && next->kind == WORD_NUMBER && next->glued)
        return "vague";
    if (i == 0 && wordlist_has("stock-grammar", "opens a question", word->text))
        return "doubt";
    if (word_is(words, i, "?") && (word_is(words, 0, "can") || word_is(words, 0, "could")) &&
        word_is(words, 1, "you"))
        return "filler";
    if (word_is(words, i, "shelf") && next && next->kind == WORD_NUMBER &&
        !word_is(words, i - 1, "the"))
        return "label";
    /* Without its apostrophe, "we're" is "were". */
    if (word_is(words, i, "were") && *length == 1 && word->end - word->start == 4 && i > 0)
        return "be";
    if (group_role(group) == ROLE_UNKNOWN)
        group = lexicon_mistyped(word->text);
    return group_role(group) == ROLE_UNKNOWN && is_name(words, word) ? "unknown name" : group;
}

static void set_group(Token *token, const char *group)
{
    token->role = group_role(group);
    token->kind = group_kind(group);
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
        Token token = {0};

        set_group(&token, group_in_context(words, from, to, &length));
        add_token(tokens, words, from, from + length, token);
    }
}

/* A supplier of the shop's may be called by the first word of its name. */
static void find_suppliers(GArray *tokens, json_object *suppliers)
{
    JSON_FOREACH (supplier, suppliers) {
        g_autoptr(GArray) name = words_from(json_object_get_string(supplier));
        size_t matched = 0;

        for (Token *token = (Token *)tokens->data; token < (Token *)tokens->data + tokens->len;
             token++) {
            matched = word_is(name, matched, token->word->text) && token->role != ROLE_PRODUCT &&
                              (matched > 0 || token->role == ROLE_UNKNOWN)
                          ? matched + 1
                          : 0;
            if (matched > 0)
                set_group(token, matched == 1 ? "party supplier" : "filler");
        }
    }
}

/* The "but" of "all but 2" joins no clauses. */
static void find_exceptions(GArray *tokens)
{
    bool has_all = false;

    for (Token *token = (Token *)tokens->data; token < (Token *)tokens->data + tokens->len;
         token++) {
        if (has_all && token->role == ROLE_BREAK && g_str_equal(token->word->text, "but"))
            set_group(token, "except");
        has_all = is_kind(token, "all") || (has_all && token->role != ROLE_BREAK);
    }
}

/* In "2 boxes aspirin", the boxes are not the shop's Gift Box. */
static bool is_packing(const GPtrArray *catalogue, const GArray *words, size_t i,
                       const struct mention *mention)
{
    return mention->end == i + 1 && i + 1 < words->len && unit_of(word_at(words, i)->text) &&
           catalogue_find_mention(catalogue, words, i + 1, &(struct mention){0});
}

/* Products are found first, so that the digits and the "and" in a name are never grammar. */
GArray *command_tokens(const GArray *words, const GPtrArray *catalogue, json_object *suppliers)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    size_t done = 0;

    for (size_t i = 0; i < words->len; i = MAX(i + 1, done)) {
        Token token = {.role = ROLE_PRODUCT, .kind = "product"};

        if (!catalogue_find_mention(catalogue, words, i, &token.mention) ||
            is_packing(catalogue, words, i, &token.mention))
            continue;
        give_back_times(words, &token.mention);
        add_grammar(tokens, words, done, i);
        done = token.mention.end;
        add_token(tokens, words, i, done, token);
    }
    add_grammar(tokens, words, done, words->len);
    if (tokens->len > 0) {
        find_suppliers(tokens, suppliers);
        find_exceptions(tokens);
    }
    return tokens;
}

const Token *span_find(Span span, enum role role)
{
    SPAN_FOREACH(token, span)
    if (token->role == role)
        return token;
    return NULL;
}

const Token *span_near(Span span, const Token *token, int offset)
{
    static const Token edge = {.role = ROLE_BREAK, .kind = "break"};
    int step = offset < 0 ? -1 : 1;

    for (ptrdiff_t i = token - span.first + step; i >= 0 && i < span.end - span.first; i += step)
        if (span.first[i].role != ROLE_FILLER && (offset -= step) == 0)
            return &span.first[i];
    return &edge;
}

bool span_has(Span span, const char *kind)
{
    SPAN_FOREACH(token, span)
    if (is_kind(token, kind))
        return true;
    return false;
}

bool span_has_verb(Span span)
{
    SPAN_FOREACH(token, span)
    if (role_is_verb(token->role))
        return true;
    return false;
}

bool is_kind(const Token *token, const char *kind)
{
    return g_str_equal(token->kind, kind);
}
