/* Tries each small edit of a word, the likeliest slips first. */
#include "search/speller.h"

#include <stdbool.h>

/* A shorter word that is unknown is more likely another word than a slip. */
#define SHORTEST_MENDED 5
#define SHORTEST_WITH_WRONG_LETTER 7
#define LONGEST_MENDED 24

struct speller {
    GHashTable *known;
};

Speller *speller_new(void)
{
    Speller *speller = g_new(Speller, 1);

    speller->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return speller;
}

void speller_free(Speller *speller)
{
    g_hash_table_unref(speller->known);
    g_free(speller);
}

void speller_learn(Speller *speller, const char *word)
{
    if (!g_hash_table_contains(speller->known, word))
        g_hash_table_add(speller->known, g_strdup(word));
}

/* The known word, if any, that results from putting `with` in place of `cut` letters. */
static const char *splice(const Speller *speller, const char *word, size_t at, size_t cut,
                          const char *with)
{
    char edited[LONGEST_MENDED + 2];

    memcpy(edited, word, at);
    g_stpcpy(g_stpcpy(edited + at, with), word + at + cut);
    return g_hash_table_lookup(speller->known, edited);
}

/* People seldom get the first letter wrong. */
static const char *one_edit_away(const Speller *speller, const char *word, size_t length)
{
    size_t most_cut = length >= SHORTEST_WITH_WRONG_LETTER ? 1 : 0;
    const char *found = NULL;

    for (size_t at = 1; !found && at + 1 < length; at++)
        found = splice(speller, word, at, 2, (char[]){word[at + 1], word[at], '\0'});
    for (size_t at = 1; !found && at < length; at++)
        if (length > SHORTEST_MENDED || word[at] == word[at - 1])
            found = splice(speller, word, at, 1, "");
    for (size_t cut = 0; cut <= most_cut; cut++)
        for (size_t at = 1; at + cut <= length; at++)
            for (char letter = 'a'; !found && letter <= 'z'; letter++)
                found = splice(speller, word, at, cut, (char[]){letter, '\0'});
    return found;
}

static bool split(const Speller *speller, const char *word, size_t length, GPtrArray *words)
{
    for (size_t at = 2; at + 2 <= length; at++) {
        const char *first = splice(speller, word, at, length - at, "");

        if (first && g_hash_table_contains(speller->known, word + at)) {
            g_ptr_array_add(words, g_strdup(first));
            g_ptr_array_add(words, g_strdup(word + at));
            return true;
        }
    }
    return false;
}

void speller_mend(const Speller *speller, const char *word, GPtrArray *words)
{
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    bool is_suspect = word[length] == '\0' && length >= SHORTEST_MENDED &&
                      length <= LONGEST_MENDED && !g_hash_table_contains(speller->known, word);
    const char *mended = is_suspect ? one_edit_away(speller, word, length) : word;

    if (mended || !split(speller, word, length, words))
        g_ptr_array_add(words, g_strdup(mended ? mended : word));
}
