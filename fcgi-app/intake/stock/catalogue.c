#include "intake/stock/catalogue.h"

#include <string.h>

#include "intake/stock/units.h"
#include "text/wordlist.h"

#define MAX_NAME_WORDS 64 /* one bit each */
#define MAX_JOINED 3
#define NOWHERE ((size_t)-2)

static GArray *split_name(const char *text)
{
    GArray *words = words_from(text);

    for (size_t i = words->len; i-- > 0;)
        if (word_at(words, i)->kind == WORD_MARK || i >= MAX_NAME_WORDS)
            g_array_remove_index(words, i);
    return words;
}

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

/* Some words of the text that stand for some words of a name. */
struct pairing {
    size_t said, named; /* how many of each */
    size_t at;          /* where in the name */
    bool is_typo;
};

/* Runs words together, levelling the digits that a scanner takes for letters. */
static bool join(const GArray *words, size_t start, size_t count, char *out, size_t size)
{
    *out = '\0';
    for (size_t i = start; i < start + count; i++)
        if (i >= words->len || g_strlcat(out, word_at(words, i)->text, size) >= size)
            return false;
    g_strdelimit(out, "0", 'o');
    g_strdelimit(out, "1", 'l');
    return true;
}

/* Speech gives "pro book" for ProBook, and a till gives "AUDIOMAXPRO". */
static bool pair_joined(const GArray *words, size_t i, const GArray *name, struct pairing *pair)
{
    char said[64], named[64];

    for (pair->said = 1; pair->said <= MAX_JOINED && join(words, i, pair->said, said, sizeof said);
         pair->said++)
        for (pair->named = pair->said == 1 ? 2 : 1;
             pair->named <= MAX_JOINED && join(name, pair->at, pair->named, named, sizeof named);
             pair->named++)
            if (same_noun(said, named))
                return true;
    return false;
}

enum tolerance {
    EXACT,
    JOINED,
    TYPO,
    CLIPPED
};

static bool pair_at(const GArray *words, size_t i, const GArray *name, enum tolerance tolerance,
                    struct pairing *pair)
{
    const Word *said = word_at(words, i), *named = word_at(name, pair->at);

    pair->said = pair->named = 1;
    pair->is_typo = tolerance >= TYPO;
    if (tolerance == EXACT)
        return same_noun(said->text, named->text);
    if (said->kind != WORD_LETTERS || said->text[0] != named->text[0])
        return false;
    if (tolerance == JOINED)
        return pair_joined(words, i, name, pair);
    if (tolerance == TYPO)
        return !said->reserved && one_typo_apart(said->text, named->text);
    return strlen(said->text) >= 4 && g_str_has_prefix(named->text, said->text);
}

/* Pairs word `i` with a word of the name that is still free, as strictly as it can. */
static bool pair_up(const GArray *words, size_t i, const GArray *name, guint64 used,
                    enum tolerance most, struct pairing *pair)
{
    for (enum tolerance tolerance = EXACT; tolerance <= most; tolerance++)
        for (pair->at = 0; pair->at < name->len; pair->at++)
            if (!(used >> pair->at & 1) && pair_at(words, i, name, tolerance, pair))
                return true;
    return false;
}

static guint64 bits(size_t from, size_t count)
{
    return (count == 64 ? G_MAXUINT64 : ((guint64)1 << count) - 1) << from;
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

/* Whether the number at `i` brings its unit along, as in "65 W" or "27 inch". */
static bool has_its_unit(const GArray *words, size_t i, const GArray *name, size_t at)
{
    return at + 1 < name->len && (word_at(name, at + 1)->glued || at == 0) &&
           word_is(words, i + 1 + word_is(words, i + 1, "-"), word_at(name, at + 1)->text);
}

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
            .confidence = (fit.is_complete ? 1 : 0.9) - (fit.typos ? 0.15 : 0),
            .is_by_kind = fit.used == 0,
            .lacks_number = fit.last + 1 < product->name_words->len &&
                            word_at(product->name_words, fit.last + 1)->kind == WORD_NUMBER,
        };
    }
    return best.end > start;
}

/* A longer word says more, up to a point. */
static double weigh(const GArray *words, guint64 which)
{
    double weight = 0;

    for (size_t i = 0; i < words->len; i++)
        if (which >> i & 1)
            weight += CLAMP(strlen(word_at(words, i)->text), 2, 8);
    return weight;
}

static bool has_number(const GArray *words, guint64 which)
{
    for (size_t i = 0; i < words->len; i++)
        if (which >> i & 1 && word_at(words, i)->kind == WORD_NUMBER)
            return true;
    return false;
}

/* A number needs its unit: the 16 of "X16" is not that of "16GB". */
static bool is_among_specs(const GArray *said, size_t i, const Product *product,
                           struct pairing *pair)
{
    return pair_up(said, i, product->spec_words, 0, EXACT, pair) &&
           (word_at(said, i)->kind != WORD_NUMBER ||
            has_its_unit(said, i, product->spec_words, pair->at));
}

bool catalogue_is_accessory_word(const char *word)
{
    for (const char *const *noun = wordlist_phrases("product-names", "accessory"); *noun; noun++)
        if (same_noun(word, *noun))
            return true;
    return false;
}

/* "Case of 12" and "12 per case" say how the goods are packed. */
static bool is_packing(const GArray *said, size_t i)
{
    return unit_of(word_at(said, i)->text) &&
           (word_is(said, i + 1, "of") || word_is(said, i - 1, "per") ||
            (i + 1 < said->len && word_at(said, i + 1)->kind == WORD_NUMBER));
}

/* Whether the words that the product does not account for make the goods another thing. */
static bool names_accessory(const GArray *said, guint64 known)
{
    for (size_t i = 0; i < said->len; i++) {
        const char *word = word_at(said, i)->text;

        if (known >> i & 1)
            continue;
        if (wordlist_has("product-names", "with", word))
            break;
        if ((catalogue_is_accessory_word(word) && !is_packing(said, i)) ||
            (i > 0 && !(known & bits(0, i)) && wordlist_has("product-names", "for", word)))
            return true;
    }
    return false;
}

/* The words about packing, which say nothing of what the product is. */
static guint64 packing_words(const GArray *said)
{
    guint64 found = 0;

    for (size_t i = 0; i < said->len; i++) {
        if (unit_of(word_at(said, i)->text) == UNIT_MEASURE || !unit_of(word_at(said, i)->text))
            continue;
        if (word_is(said, i + 1, "of"))
            found |= bits(i, MIN(3, said->len - i));
        else if (i >= 2 && word_is(said, i - 1, "per"))
            found |= bits(i - 2, 3);
    }
    return found;
}

/* From 0 to 1: the harmonic mean of how much of each side the other accounts for. */
static double likeness(const GArray *said, const Product *product, double *coverage)
{
    const GArray *name = product->name_words;
    guint64 used = 0, known = packing_words(said);
    bool names_its_kind = false;
    double typos = 0;
    struct pairing pair;

    for (size_t i = 0; i < said->len; i += pair.said) {
        if (pair_up(said, i, name, used, CLIPPED, &pair)) {
            used |= bits(pair.at, pair.named);
            typos += pair.is_typo;
        } else if (pair_up(said, i, product->category_words, 0, TYPO, &pair)) {
            names_its_kind = true;
        } else if (!is_among_specs(said, i, product, &pair)) {
            pair.said = 1;
            continue;
        }
        known |= bits(i, pair.said);
    }

    double unsaid = weigh(name, ~used), unknown = weigh(said, ~known);
    double recall = weigh(name, used) / MAX(weigh(name, G_MAXUINT64), 1);
    double precision = weigh(said, known) / MAX(weigh(said, G_MAXUINT64), 1);
    double score = used ? 2 * recall * precision / (recall + precision) - 0.07 * typos : 0;

    *coverage = recall;
    if (names_accessory(said, known))
        return 0;
    /* Each has a word that the other lacks: most likely a sibling, as Mini is of Pro. */
    if (unsaid > 0 && unknown > 0)
        score *= has_number(name, ~used) && has_number(said, ~known) ? 0.5 : 0.7;
    if (unknown == 0 && (names_its_kind || used))
        score = MAX(score, 0.6);
    return unsaid == 0 && recall > 0 && precision >= 0.3 ? MAX(score, 0.55 + precision / 5) : score;
}

/* An alias counts only whole: a remembered description, or an SKU anywhere in the line. */
static bool holds_alias(const GArray *said, const Product *product)
{
    for (size_t i = 0; i < product->aliases->len; i++) {
        const GArray *alias = product->aliases->pdata[i];

        for (size_t start = 0; start < said->len; start++) {
            size_t same = 0;

            while (same < alias->len && word_is(said, start + same, word_at(alias, same)->text))
                same++;
            if (same > 0 && same == alias->len)
                return true;
        }
    }
    return false;
}

double catalogue_coverage(const GPtrArray *catalogue, const char *text)
{
    g_autoptr(GArray) said = split_name(text);
    double most = 0, coverage;

    for (size_t i = 0; i < catalogue->len; i++) {
        likeness(said, catalogue->pdata[i], &coverage);
        most = MAX(most, holds_alias(said, catalogue->pdata[i]) ? 1 : coverage);
    }
    return most;
}

bool catalogue_is_accessory(const Product *product, const char *words)
{
    g_autofree char *whole = g_strconcat(product->name, " ", words, NULL);
    g_autoptr(GArray) said = split_name(whole);

    /* Further on, the line is more likely a remark: "2 year warranty". */
    if (said->len > product->name_words->len + 2)
        g_array_set_size(said, product->name_words->len + 2);
    return likeness(said, product, &(double){0}) == 0;
}

const Product *catalogue_match(const GPtrArray *catalogue, const char *description,
                               double *confidence)
{
    static const double least = 0.6, least_lead = 0.05, sure = 1.1;
    g_autoptr(GArray) said = split_name(description);
    const Product *best = NULL;
    double first = 0, second = 0;

    for (size_t i = 0; i < catalogue->len; i++) {
        const Product *product = catalogue->pdata[i];
        double score = holds_alias(said, product) ? sure : likeness(said, product, &(double){0});

        second = MAX(second, MIN(score, first));
        if (score > first) {
            first = score;
            best = product;
        }
    }
    *confidence = MIN(first, 1);
    return first >= least && (first - second >= least_lead || (first >= 1 && second < first))
               ? best
               : NULL;
}
