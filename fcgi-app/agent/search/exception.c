/*
 * A rule misleads without the exception that hits the product asked about: "10% off with CODE",
 * for a product that is on sale. The exception seldom shares a word with the question, so it is
 * looked for apart: a sentence that sets a limit, applies to the product, and is on the subject.
 */
#include "agent/search/search.h"
#include "search/terms.h"
#include "text/wordlist.h"
#include "text/words.h"

#define RARE 0.4F       /* a commoner word is the shop's trade, not this product */
#define ON_SUBJECT 0.4F /* see nearness() */
#define EXCEPTION_WORDS 12

static void mark(const Index *texts, const char *word, float strength, float *strengths)
{
    struct postings postings = index_postings(texts, term_of(word));

    for (const guint32 *at = postings.units; postings.count-- > 0; at++)
        if (!(*at & POSTING_IN_HEADING))
            strengths[*at] = MAX(strengths[*at], strength);
}

/* For each unit of the texts, the rarity of the rarest word by which it may mean the product. */
static float *find_mentions(const Search *self, const struct source *product)
{
    float *strengths = g_new0(float, self->texts->head->unit_count + 1);
    const struct unit *units = self->products->units;

    for (guint32 unit = product->first_unit;
         unit < product->end_unit && units[unit].kind <= UNIT_LABELS; unit++) {
        g_auto(GStrv) words = words_split(index_text(self->products, units[unit].text));

        for (char **word = words; *word; word++)
            if (g_ascii_isalpha(**word) && !wordlist_group_of("search", *word))
                mark(self->texts, *word,
                     query_rarity((const Index *[]){self->texts, NULL}, term_of(*word)), strengths);
    }
    for (const char *const *word = wordlist_phrases("rules", "marked down");
         product->is_on_sale && *word; word++)
        mark(self->texts, *word, 1, strengths);
    return strengths;
}

static bool sets_limit(const Index *texts, guint32 unit)
{
    g_autofree char *text = index_read_unit(texts, unit);
    g_auto(GStrv) words = words_split(text);

    return wordlist_occurs("rules", "limits", words);
}

/* To the question's theme, or to the rule by its meaning and its place. */
static float nearness(const Search *self, const struct candidate *rule, guint32 number)
{
    const struct unit *unit = &self->texts->units[number];
    struct vector meaning = index_vector(self->texts, number);
    float to_theme = themes_fit(&self->expected, meaning);

    if (rule->chance < DOUBTFUL)
        return to_theme;
    return MAX(to_theme, vector_likeness(meaning, index_vector(self->texts, rule->unit))) +
           (unit->source == candidate_unit(rule)->source ? 0.15F : 0);
}

bool search_show_exception(Search *search, const struct candidate *rule, int *words)
{
    const Index *texts = search->texts;
    g_autofree float *mentions = find_mentions(
        search, &search->products->sources[g_array_index(search->subject, guint32, 0)]);
    struct hit best = {0};

    /* A rule that speaks of the product has taken it into account. */
    if (rule->chance >= SURE && mentions[rule->unit] >= RARE)
        return false;
    for (guint32 unit = 0; unit < texts->head->unit_count; unit++) {
        float near = mentions[unit] >= RARE && texts->units[unit].kind >= UNIT_SENTENCE
                         ? nearness(search, rule, unit)
                         : 0;

        if (near >= ON_SUBJECT && near * mentions[unit] > best.score && sets_limit(texts, unit))
            best = (struct hit){unit, near * mentions[unit]};
    }
    if (best.score == 0 || search_shows(search, best.unit))
        return false;

    int left = EXCEPTION_WORDS;

    search_show_passage(search, best.unit, &left, false);
    *words -= EXCEPTION_WORDS - left;
    return true;
}
