/* One pass: a text joins the group that it is on average most like, or founds its own. */
#include "search/grouping.h"

#include "search/vocabulary.h"
#include "search/words.h"

#define ALIKE 0.25F

/* "Do you have a" makes no two questions alike. */
static char *subject_of(const char *text)
{
    g_auto(GStrv) words = words_split(text);
    GString *subject = g_string_new(NULL);

    for (char **word = words; *word; word++)
        if (!words_is_common(*word))
            g_string_append_printf(subject, "%s ", *word);
    return g_string_free(subject, FALSE);
}

static void spread(const GArray *vector, float *dense, float factor)
{
    for (guint i = 0; i < vector->len; i++) {
        struct feature feature = g_array_index(vector, struct feature, i);

        dense[feature.id] = factor * feature.weight;
    }
}

static float dot(const GArray *vector, const float *dense)
{
    float sum = 0;

    for (guint i = 0; i < vector->len; i++) {
        struct feature feature = g_array_index(vector, struct feature, i);

        sum += feature.weight * dense[feature.id];
    }
    return sum;
}

static guint *group_vectors(const GPtrArray *vectors, size_t features)
{
    g_autofree float *dense = g_new0(float, features);
    g_autofree guint *sizes = g_new0(guint, vectors->len);
    guint *groups = g_new(guint, vectors->len);
    guint group_count = 0;

    for (guint text = 0; text < vectors->len; text++) {
        g_autofree float *likeness = g_new0(float, group_count + 1);
        guint best = group_count;

        spread(vectors->pdata[text], dense, 1);
        for (guint other = 0; other < text; other++)
            likeness[groups[other]] +=
                dot(vectors->pdata[other], dense) / (float)sizes[groups[other]];
        spread(vectors->pdata[text], dense, 0);

        likeness[group_count] = ALIKE;
        for (guint group = 0; group < group_count; group++)
            if (likeness[group] > likeness[best])
                best = group;
        groups[text] = best;
        sizes[best]++;
        group_count += best == group_count;
    }
    return groups;
}

guint *grouping_by_likeness(const char *const *texts, size_t count)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree struct phrase *phrases = g_new(struct phrase, count);

    /* All under one label, so that a subject does not weigh less for being often asked about. */
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(subjects, subject_of(texts[i]));
        phrases[i] = (struct phrase){.text = subjects->pdata[i]};
    }

    g_autoptr(Vocabulary) vocabulary = vocabulary_new(phrases, count, vectors);

    return group_vectors(vectors, vocabulary_size(vocabulary));
}
