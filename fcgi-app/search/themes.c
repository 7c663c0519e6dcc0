#include "search/themes.h"

#include <math.h>

#include "search/query.h"

#define EVEN_LIKENESS 0.45F /* to a theme's nearest question, where it is as likely as none */
#define SHARPNESS 20        /* log-odds for a whole cosine */
#define NEGLIGIBLE 0.05F

size_t themes_read(char *file, GArray *examples)
{
    guint count = 0;
    char last = '=';

    for (char *line; (line = strsep(&file, "\n"));) {
        if (*line != '?' && *line != '=')
            continue;
        count += *line == '?' && last == '=';
        last = *line++;
        for (char *phrase; count > 0 && (phrase = strsep(&line, "|"));)
            g_array_append_vals(examples,
                                &(struct example){g_strstrip(phrase), count - 1, last == '='}, 1);
    }
    return count;
}

static float find_nearest(const Index *themes, guint32 theme, enum unit_kind kind,
                          struct vector text)
{
    const struct source *source = &themes->sources[theme];
    float nearest = 0;

    for (guint32 unit = source->first_unit; unit < source->end_unit; unit++)
        if (themes->units[unit].kind == kind)
            nearest = fmaxf(nearest, vector_likeness(index_vector(themes, unit), text));
    return nearest;
}

struct expectation themes_expect(const Index *themes, struct vector question)
{
    struct expectation expected = {themes};
    struct hit hits[MOST_THEMES];
    size_t count = 0;
    float all_odds = 1;

    for (guint32 theme = 0; theme < themes->head->source_count; theme++) {
        float likeness = find_nearest(themes, theme, UNIT_PHRASING, question);
        float odds = expf(SHARPNESS * (likeness - EVEN_LIKENESS));

        all_odds += odds;
        hits_offer(hits, &count, MOST_THEMES, (struct hit){theme, odds});
    }
    for (size_t i = 0; i < count && hits[i].score / all_odds >= NEGLIGIBLE; i++) {
        expected.likeliest[i].source = hits[i].unit;
        expected.chance += expected.likeliest[i].chance = hits[i].score / all_odds;
        expected.count++;
    }
    return expected;
}

float themes_fit(const struct expectation *expected, struct vector text)
{
    float fit = 0;

    for (size_t i = 0; i < expected->count; i++)
        fit += expected->likeliest[i].chance *
               find_nearest(expected->themes, expected->likeliest[i].source, UNIT_SENTENCE, text);
    return fit;
}
