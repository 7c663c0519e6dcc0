#include "search/terms.h"

#include <libstemmer.h>

enum {
    STEM_SEED,
    SPELLING_SEED
};

/* FNV-1a. */
guint32 term_of_bytes(guint32 seed, const void *bytes, size_t length)
{
    guint32 hash = seed ^ 2166136261U;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const guchar *)bytes)[i]) * 16777619U;
    return hash;
}

guint32 term_of(const char *word)
{
    static GPrivate kept = G_PRIVATE_INIT((GDestroyNotify)sb_stemmer_delete);
    struct sb_stemmer *stemmer = g_private_get(&kept);

    if (!stemmer)
        g_private_set(&kept, stemmer = sb_stemmer_new("english", NULL));

    const sb_symbol *stem = sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));

    return term_of_bytes(STEM_SEED, stem, sb_stemmer_length(stemmer));
}

guint32 term_of_spelling(const char *word)
{
    return term_of_bytes(SPELLING_SEED, word, strlen(word));
}
