/* One pass: a text joins the group that it is on average most like, or founds its own. */
#include "search/grouping.h"

#include "search/wording.h"
#include "text/words.h"

#define ALIKE 0.25F

/* "Do you have a" makes no two questions alike. */
static struct feature *subject_of(const char *text)
{
    g_auto(GStrv) words = words_split(text);
    g_autofree const char **telling = g_new0(const char *, g_strv_length(words) + 1);
    GArray *features = g_array_new(FALSE, FALSE, sizeof(struct feature));
    size_t count = 0;

    for (char **word = words; *word; word++)
        if (!words_is_common(*word))
            telling[count++] = *word;
    wording_add(features, telling, NULL);
    return (struct feature *)g_array_free(features, FALSE);
}

guint *grouping_by_likeness(const char *const *texts, size_t count)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
    g_autofree float *table = g_malloc_n(count, count * sizeof *table);
    g_autofree guint *sizes = g_new0(guint, count);
    guint *groups = g_new(guint, count);
    guint group_count = 0;

    for (size_t text = 0; text < count; text++)
        g_ptr_array_add(subjects, subject_of(texts[text]));
    wording_compare((const struct feature **)subjects->pdata, count, table);
    for (size_t text = 0; text < count; text++) {
        g_autofree float *likeness = g_new0(float, group_count + 1);
        guint best = group_count;

        for (size_t other = 0; other < text; other++)
            likeness[groups[other]] += table[text * count + other] / (float)sizes[groups[other]];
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
