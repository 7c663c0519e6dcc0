#include "search/terms.h"

#include <libstemmer.h>

#define REMEMBERED 1024

enum {
    STEM_SEED,
    SPELLING_SEED,
    CODE_SEED
};

/* FNV-1a. */
guint32 term_of_bytes(guint32 seed, const void *bytes, size_t length)
{
    guint32 hash = seed ^ 2166136261U;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const guchar *)bytes)[i]) * 16777619U;
    return hash;
}

static guint32 stem_term(const char *word)
{
    static GPrivate kept = G_PRIVATE_INIT((GDestroyNotify)sb_stemmer_delete);
    struct sb_stemmer *stemmer = g_private_get(&kept);

    if (!stemmer)
        g_private_set(&kept, stemmer = sb_stemmer_new("english", NULL));

    const sb_symbol *stem = sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));

    return term_of_bytes(STEM_SEED, stem, sb_stemmer_length(stemmer));
}

/* A search stems the same few hundred words again and again. */
guint32 term_of(const char *word)
{
    static _Thread_local struct {
        guint32 spelling, stem;
    } recent[REMEMBERED];
    guint32 spelling = term_of_spelling(word), slot = spelling % REMEMBERED;

    if (recent[slot].spelling != spelling) {
        recent[slot].spelling = spelling;
        recent[slot].stem = stem_term(word);
    }
    return recent[slot].stem;
}

guint32 term_of_code(const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);

    for (; *text; text++)
        if (g_ascii_isalnum(*text))
            g_string_append_c(plain, g_ascii_tolower(*text));
    return term_of_bytes(CODE_SEED, plain->str, plain->len);
}

guint32 term_of_spelling(const char *word)
{
    return term_of_bytes(SPELLING_SEED, word, strlen(word));
}
