#include "intake/stock/catalogue.h"

#include <string.h>

#include "intake/stock/pairing.h"
#include "text/speller.h"

#define NOWHERE ((size_t)-2)

static void product_free(void *data)
{
    Product *product = data;

    g_array_unref(product->name_words);
    g_array_unref(product->category_words);
    g_array_unref(product->spec_words);
    g_ptr_array_unref(product->aliases);
    g_free(product);
}

GPtrArray *catalogue_new(json_object *rows)
{
    GPtrArray *catalogue = g_ptr_array_new_with_free_func(product_free);

    JSON_FOREACH (row, rows) {
        Product *product = g_new(Product, 1);

        product->row = row;
        product->name = json_get_text(row, "name");
        product->name_words = split_name(product->name);
        product->category_words = split_name(json_get_text(row, "category"));
        product->spec_words = split_name(json_get_text(row, "specs"));
        product->aliases = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        JSON_FOREACH (alias, json_get(row, "aliases"))
            g_ptr_array_add(product->aliases, split_name(json_object_get_string(alias)));
        g_ptr_array_add(catalogue, product);
    }
    return catalogue;
}

json_object *catalogue_merge(json_object *rows, json_object *more)
{
    rows = rows ?: json_object_new_array();
    JSON_FOREACH (other, more) {
        bool is_known = false;

        JSON_FOREACH (row, rows)
            is_known |= json_get_int(row, "id") == json_get_int(other, "id");
        if (!is_known)
            json_object_array_add(rows, json_object_get(other));
    }
    return rows;
}

bool product_name_has(const Product *product, const char *word)
{
    for (size_t i = 0; i < product->name_words->len; i++)
        if (same_noun(word_at(product->name_words, i)->text, word))
            return true;
    return false;
}

/* How far one product accounts for the text from some start. */
struct fit {
    size_t end;
    guint64 used; /* the words of the name that were said */
    size_t last;  /* the word of the name said last, or NOWHERE */
    int typos, spec_hits;
    bool is_anchored; /* by a word that is neither a number nor grammar */
    bool is_complete;
};

static bool extend_by_name(const GArray *words, const GArray *name, size_t start, struct fit *fit)
{
    const Word *word = word_at(words, fit->end);
    struct pairing pair;

    if (!pair_up(words, fit->end, name, fit->used, TYPO, &pair))
        return false;

    bool is_first = fit->end == start;
    bool in_order = is_first ? pair.at == 0 : pair.at == fit->last + 1;
    bool is_joined = pair.said > 1;
    bool is_size = !is_first && strlen(word->text) <= 2 && strchr("slm", word->text[0]);

    if (word->reserved && !in_order && !is_joined && !is_size)
        return false;
    /* A number in front is the quantity, even if the name holds it too: "add 12 TabPro". */
    if (word->kind == WORD_NUMBER && is_first && name->len > 1 &&
        !has_its_unit(words, fit->end, name, pair.at))
        return false;
    fit->end += pair.said;
    fit->used |= bits(pair.at, pair.named);
    fit->last = pair.at + pair.named - 1;
    fit->typos += pair.is_typo;
    fit->is_anchored |= word->kind == WORD_LETTERS && (!word->reserved || is_joined) &&
                        (strlen(word->text) > 1 || is_joined);
    fit->is_complete = fit->used == bits(0, name->len);
    return true;
}

static bool extend_by_kind(const GArray *words, const Product *product, struct fit *fit)
{
    const Word *word = word_at(words, fit->end);
    struct pairing pair;

    if (word->reserved)
        return false;
    if (word->kind == WORD_LETTERS &&
        pair_up(words, fit->end, product->category_words, 0, TYPO, &pair)) {
        fit->is_anchored = true;
        fit->typos += pair.is_typo;
    } else if (pair_up(words, fit->end, product->spec_words, 0, JOINED, &pair)) {
        if (word->kind == WORD_NUMBER &&
            !has_its_unit(words, fit->end, product->spec_words, pair.at))
            return false;
        pair.said += word->kind == WORD_NUMBER;
        fit->spec_hits++;
    } else {
        return false;
    }
    fit->end += pair.said;
    fit->last = NOWHERE;
    return true;
}

/* A mention may end on grammar only where the name does: "phone case", but not "salt and". */
static bool may_end(const GArray *words, const GArray *name, const struct fit *fit)
{
    const Word *word = word_at(words, fit->end - 1);
    bool is_unit = fit->last != NOWHERE && word_at(name, fit->last)->glued;

    if (fit->is_complete)
        return true;
    return fit->is_anchored &&
           (!word->reserved || is_unit || word->capital || fit->last == name->len - 1);
}

/* A dash or bracket may stand inside a name. A comma may only if the name has one there. */
static bool is_inside_name(const GArray *words, const GArray *name, const struct fit *fit)
{
    const Word *mark = word_at(words, fit->end);

    if (mark->kind != WORD_MARK || mark->text[0] == '\n')
        return false;
    if (!strchr(",;.:", mark->text[0]))
        return fit->end + 1 < words->len &&
               (mark->glued || word_at(words, fit->end + 1)->kind != WORD_NUMBER ||
                !word_at(words, fit->end + 1)->glued);
    return fit->last + 1 < name->len && !word_at(name, fit->last + 1)->glued &&
           word_at(name, fit->last + 1)->start - word_at(name, fit->last)->end > mark->glued &&
           word_is(words, fit->end + 1, word_at(name, fit->last + 1)->text);
}

static struct fit fit_name(const GArray *words, size_t start, const Product *product,
                           const GArray *name)
{
    struct fit fit = {.end = start, .last = NOWHERE}, best = fit;

    while (fit.end < words->len) {
        if (fit.end > start && is_inside_name(words, name, &fit)) {
            fit.end++;
            continue;
        }
        if (!extend_by_name(words, name, start, &fit) && !extend_by_kind(words, product, &fit))
            break;
        if (may_end(words, name, &fit))
            best = fit;
    }
    return best;
}

/* Positive if `a` is the better fit. */
static int compare_fits(const struct fit *a, const struct fit *b)
{
    if (a->end != b->end)
        return a->end > b->end ? 1 : -1;
    if (a->typos != b->typos)
        return b->typos - a->typos;
    if (a->is_complete != b->is_complete)
        return a->is_complete - b->is_complete;
    return b->spec_hits - a->spec_hits;
}

static struct fit fit_product(const GArray *words, size_t start, const Product *product)
{
    struct fit best = fit_name(words, start, product, product->name_words);

    for (size_t i = 0; i < product->aliases->len; i++) {
        struct fit fit = fit_name(words, start, product, product->aliases->pdata[i]);

        fit.last = NOWHERE;
        if (fit.is_complete && compare_fits(&fit, &best) > 0)
            best = fit;
    }
    return best;
}

/* "Lemons" may be Lemon Drizzle Cake or another thing, but a coined word is the product's own. */
static bool is_mere_modifier(const Product *product, const struct fit *fit, size_t start)
{
    const GArray *name = product->name_words;

    if (fit->is_complete || fit->end > start + 1 || fit->last == NOWHERE ||
        fit->last + 1 >= name->len)
        return false;

    const Word *said = word_at(name, fit->last), *next = said + 1;

    for (size_t i = said->start + 1; i < said->end; i++)
        if (g_ascii_isupper(product->name[i]) && g_ascii_islower(product->name[i - 1]))
            return false;
    return next->kind == WORD_LETTERS && next->start == said->end + 1 && strlen(next->text) > 2;
}

static double confidence_of(const Product *product, const struct fit *fit, size_t start)
{
    if (is_mere_modifier(product, fit, start))
        return 0.65;
    return (fit->is_complete ? 1 : 0.9) - (fit->typos ? 0.15 : 0);
}

bool catalogue_find_mention(const GPtrArray *catalogue, const GArray *words, size_t start,
                            struct mention *mention)
{
    struct fit best = {.end = start};
    size_t rival_count = 0;

    for (size_t i = 0; i < catalogue->len; i++) {
        const Product *product = catalogue->pdata[i];
        struct fit fit = fit_product(words, start, product);
        int order = fit.end == start ? -1 : compare_fits(&fit, &best);

        if (order == 0 && rival_count < G_N_ELEMENTS(mention->rivals))
            mention->rivals[rival_count++] = product;
        if (order <= 0)
            continue;
        best = fit;
        rival_count = 0;
        *mention = (struct mention){
            .end = fit.end,
            .product = product,
            .confidence = confidence_of(product, &fit, start),
            .is_by_kind = fit.used == 0,
            .lacks_number = fit.last + 1 < product->name_words->len &&
                            word_at(product->name_words, fit.last + 1)->kind == WORD_NUMBER,
        };
    }
    return best.end > start;
}
