/* The examples are an index, with a source for each label, and they vote. */
#include "search/labeller.h"

#include <math.h>

#include "search/vote.h"

#define VOTERS 128
#define FEW_VOTERS 32
#define SHARPNESS 6 /* log-odds for a whole vote */

struct labeller {
    const Encoder *encoder;
    Index *index;
};

Labeller *labeller_new(Index *examples, const Encoder *encoder)
{
    return examples ? g_memdup2(&(Labeller){encoder, examples}, sizeof(Labeller)) : NULL;
}

void labeller_free(Labeller *labeller)
{
    if (labeller)
        index_free(labeller->index);
    g_free(labeller);
}

static float judge(const Labeller *labeller, const char *text, size_t voters, float *chances)
{
    const Index *index = labeller->index;
    size_t labels = index->head->source_count;
    g_autoptr(Query) query = query_new(text, (const Index *[]){index, NULL}, labeller->encoder);
    g_autofree float *words = query_match_words(query, index);
    float sum = 0;

    if (labeller->encoder)
        query_set_meaning(query, encoder_embed(labeller->encoder, text));
    memset(chances, 0, labels * sizeof *chances);

    float nearest = vote(query, index, words, voters, chances);

    for (size_t label = 0; label < labels; label++)
        sum += chances[label] = expf(SHARPNESS * chances[label]);
    for (size_t label = 0; label < labels; label++)
        chances[label] /= sum;
    return nearest;
}

float labeller_judge(const Labeller *labeller, const char *text, float *chances)
{
    return judge(labeller, text, VOTERS, chances);
}

float labeller_glance(const Labeller *labeller, const char *text, float *chances)
{
    return judge(labeller, text, FEW_VOTERS, chances);
}
