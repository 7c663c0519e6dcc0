/* The part of catalogue.h that matches a whole description, as a bill gives it. */
#include <string.h>

#include "intake/stock/catalogue.h"
#include "intake/stock/pairing.h"
#include "text/speller.h"
#include "text/units.h"
#include "text/wordlist.h"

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

/* The "case" of "20/case", but not that of "TabPro 12 case". */
static bool follows_count(const GArray *said, size_t i)
{
    return i > 0 && word_at(said, i)->glued && word_at(said, i - 1)->kind == WORD_NUMBER;
}

/* "Case of 12" and "12 per case" say how the goods are packed. */
static bool is_packing(const GArray *said, size_t i)
{
    return unit_of(word_at(said, i)->text) &&
           (word_is(said, i + 1, "of") || word_is(said, i - 1, "per") || follows_count(said, i) ||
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
        else if (follows_count(said, i))
            found |= bits(i - 1, 2);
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
