/*
 * A rule misleads without the exception that hits the product asked about: "10% off with CODE",
 * for a product that is on sale. The exception seldom shares a word with the question, so it is
 * looked for apart: a sentence that sets a limit, applies to the product, and is on the subject.
 */
#include "agent/search/search.h"
#include "text/wordlist.h"
#include "text/words.h"

#define RARE 0.4F       /* a commoner word is the shop's trade, not this product */
#define ON_SUBJECT 0.4F /* see nearness() */
#define EXCEPTION_WORDS 12

static bool sets_limit(const Index *texts, guint32 unit)
{
    g_autofree char *text = index_read_unit(texts, unit);
    g_auto(GStrv) words = words_split(text);

    return wordlist_occurs("search", "limits", words);
}

/* How like the unit is to the question's theme or to the rule, and more so on the rule's page. */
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
    g_autofree float *mentions =
        naming_mentions(search->naming, search->subject, search->products, texts);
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
