/* Finds the features of a text and weighs them. */
#include "search/vocabulary.h"

#include <libstemmer.h>
#include <math.h>
#include <stdbool.h>

#include "search/speller.h"
#include "search/synonyms.h"
#include "search/words.h"

#define SHORTEST_RUN 3
#define LONGEST_RUN 4

/* A feature is known by a hash, whose low bits give its kind. */
enum kind {
    STEM = 1,
    SYNONYM,
    PAIR,
    RUN,
    COMMON_STEM,
    COMMON_PAIR,
};
#define KIND_MASK 7U

static const float kind_weights[] = {
    [STEM] = 1.0F, [SYNONYM] = 1.4F,     [PAIR] = 0.8F,
    [RUN] = 0.4F,  [COMMON_STEM] = 0.8F, [COMMON_PAIR] = 0.65F,
};

struct vocabulary {
    GHashTable *ids;      /* hash to id + 1 */
    GArray *weights;      /* of float, by id */
    GHashTable *synonyms; /* a stem's hash to its group's */
    Speller *speller;
    float unknown_rarity;
};

/* FNV-1a. */
static guint32 hash_bytes(guint32 seed, const char *bytes, size_t length)
{
    guint32 hash = seed ^ 2166136261U;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)bytes[i]) * 16777619U;
    return hash;
}

static void *key_of(guint32 hash, enum kind kind)
{
    return GUINT_TO_POINTER(((hash ^ hash >> 15) & ~KIND_MASK) | kind);
}

static void add(GHashTable *hashes, guint32 hash, enum kind kind)
{
    g_hash_table_add(hashes, key_of(hash, kind));
}

static void add_runs(GHashTable *hashes, const char *word)
{
    g_autofree char *padded = g_strconcat(" ", word, " ", NULL);
    size_t length = strlen(padded);

    for (size_t run = SHORTEST_RUN; run <= LONGEST_RUN; run++)
        for (size_t start = 0; start + run <= length; start++)
            add(hashes, hash_bytes(0, padded + start, run), RUN);
}

static guint32 hash_stem(struct sb_stemmer *stemmer, const char *word)
{
    const sb_symbol *stem = sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));

    return hash_bytes(0, (const char *)stem, sb_stemmer_length(stemmer));
}

static GHashTable *stem_synonyms(struct sb_stemmer *stemmer)
{
    GHashTable *synonyms = g_hash_table_new(NULL, NULL);

    for (const char *const *group = synonym_groups; *group; group++) {
        g_auto(GStrv) words = g_strsplit(*group, " ", -1);

        for (char **word = words; *word; word++)
            g_hash_table_insert(synonyms, GUINT_TO_POINTER(hash_stem(stemmer, *word)),
                                GUINT_TO_POINTER(g_str_hash(*group)));
    }
    return synonyms;
}

/* The set of the text's features. Saying a word twice adds nothing. */
static GHashTable *find_features(const Vocabulary *vocabulary, struct sb_stemmer *stemmer,
                                 char **words)
{
    GHashTable *hashes = g_hash_table_new(NULL, NULL);
    bool follows_common = false;
    guint32 previous = 0;

    for (char **word = words; *word; word++) {
        guint32 stem = hash_stem(stemmer, *word);
        void *group = g_hash_table_lookup(vocabulary->synonyms, GUINT_TO_POINTER(stem));
        guint32 sense = group ? GPOINTER_TO_UINT(group) : stem;
        bool is_common = words_is_common(*word);

        add(hashes, stem, is_common ? COMMON_STEM : STEM);
        if (group)
            add(hashes, sense, SYNONYM);
        if (word != words)
            add(hashes, hash_bytes(previous, (const char *)&sense, sizeof sense),
                is_common || follows_common ? COMMON_PAIR : PAIR);
        if (!is_common)
            add_runs(hashes, *word);
        follows_common = is_common;
        previous = sense;
    }
    return hashes;
}

static void shorten(GArray *vector, float length)
{
    for (guint i = 0; i < vector->len; i++)
        g_array_index(vector, struct feature, i).weight /= length;
}

/* How widely a feature is used. */
struct use {
    enum kind kind;
    guint labels, last_label;
};

static GArray *learn(Vocabulary *vocabulary, GArray *uses, GHashTable *hashes, guint label)
{
    GArray *vector =
        g_array_sized_new(FALSE, FALSE, sizeof(struct feature), g_hash_table_size(hashes));
    GHashTableIter each;
    void *hash;

    for (g_hash_table_iter_init(&each, hashes); g_hash_table_iter_next(&each, &hash, NULL);) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->ids, hash));

        if (number == 0) {
            g_array_append_vals(uses, &(struct use){GPOINTER_TO_UINT(hash) & KIND_MASK, 1, label},
                                1);
            number = uses->len;
            g_hash_table_insert(vocabulary->ids, hash, GUINT_TO_POINTER(number));
        }

        struct use *use = &g_array_index(uses, struct use, number - 1);

        use->labels += use->last_label != label;
        use->last_label = label;
        g_array_append_vals(vector, &(struct feature){.id = number - 1}, 1);
    }
    return vector;
}

static void weigh(const Vocabulary *vocabulary, GArray *vector)
{
    float squares = 0;

    for (guint i = 0; i < vector->len; i++) {
        struct feature *feature = &g_array_index(vector, struct feature, i);

        feature->weight = g_array_index(vocabulary->weights, float, feature->id);
        squares += feature->weight * feature->weight;
    }
    shorten(vector, sqrtf(squares));
}

static float rarity(guint labels_with_it, guint labels)
{
    return 1 + logf((float)(labels + 1) / (float)(labels_with_it + 1));
}

Vocabulary *vocabulary_new(const struct phrase *phrases, size_t count, GPtrArray *vectors)
{
    Vocabulary *vocabulary = g_new0(Vocabulary, 1);
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct use));
    struct sb_stemmer *stemmer = sb_stemmer_new("english", NULL);
    guint labels = count ? phrases[count - 1].label + 1 : 0;

    vocabulary->ids = g_hash_table_new(NULL, NULL);
    vocabulary->synonyms = stem_synonyms(stemmer);
    vocabulary->speller = speller_new();
    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) words = words_split(phrases[i].text);
        g_autoptr(GHashTable) hashes = find_features(vocabulary, stemmer, words);

        for (char **word = words; *word; word++)
            speller_learn(vocabulary->speller, *word);
        g_ptr_array_add(vectors, learn(vocabulary, uses, hashes, phrases[i].label));
    }
    sb_stemmer_delete(stemmer);

    vocabulary->unknown_rarity = rarity(0, labels);
    vocabulary->weights = g_array_sized_new(FALSE, FALSE, sizeof(float), uses->len);
    for (guint id = 0; id < uses->len; id++) {
        const struct use *use = &g_array_index(uses, struct use, id);
        float weight = kind_weights[use->kind] * rarity(use->labels, labels);

        g_array_append_val(vocabulary->weights, weight);
    }
    for (guint i = 0; i < vectors->len; i++)
        weigh(vocabulary, vectors->pdata[i]);
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->ids);
    g_hash_table_unref(vocabulary->synonyms);
    speller_free(vocabulary->speller);
    g_array_unref(vocabulary->weights);
    g_free(vocabulary);
}

size_t vocabulary_size(const Vocabulary *vocabulary)
{
    return vocabulary->weights->len;
}

static GStrv mend_words(const Vocabulary *vocabulary, struct sb_stemmer *stemmer, const char *text)
{
    g_auto(GStrv) typed = words_split(text);
    GPtrArray *words = g_ptr_array_new();

    for (char **word = typed; *word; word++) {
        guint32 stem = hash_stem(stemmer, *word);

        if (g_hash_table_contains(vocabulary->ids, key_of(stem, STEM)) ||
            g_hash_table_contains(vocabulary->synonyms, GUINT_TO_POINTER(stem)) ||
            words_is_common(*word))
            g_ptr_array_add(words, g_strdup(*word));
        else
            speller_mend(vocabulary->speller, *word, words);
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

GArray *vocabulary_read(const Vocabulary *vocabulary, const char *text)
{
    struct sb_stemmer *stemmer = sb_stemmer_new("english", NULL);
    g_auto(GStrv) words = mend_words(vocabulary, stemmer, text);
    g_autoptr(GHashTable) hashes = find_features(vocabulary, stemmer, words);
    GArray *vector = g_array_new(FALSE, FALSE, sizeof(struct feature));
    GHashTableIter each;
    void *hash;
    float squares = 0;

    sb_stemmer_delete(stemmer);
    for (g_hash_table_iter_init(&each, hashes); g_hash_table_iter_next(&each, &hash, NULL);) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->ids, hash));
        float weight =
            number ? g_array_index(vocabulary->weights, float, number - 1)
                   : kind_weights[GPOINTER_TO_UINT(hash) & KIND_MASK] * vocabulary->unknown_rarity;

        if (number)
            g_array_append_vals(vector, &(struct feature){number - 1, weight}, 1);
        squares += weight * weight;
    }
    shorten(vector, sqrtf(squares));
    return vector;
}
