/* Tries each small edit of a word, the likeliest slips first. */
#include "search/speller.h"

/* A shorter word that is unknown is more likely another word than a slip. */
#define SHORTEST_MENDED 5
#define SHORTEST_WITH_WRONG_LETTER 7
#define LONGEST_MENDED 24
#define SHORTEST_PART 3

struct attempt {
    const char *word;
    speller_knows_fn *knows;
    const void *data;
    char edited[LONGEST_MENDED + 2];
};

/* Whether a known word results from putting `with` in place of `cut` letters. */
static bool splice(struct attempt *attempt, size_t at, size_t cut, const char *with)
{
    memcpy(attempt->edited, attempt->word, at);
    g_stpcpy(g_stpcpy(attempt->edited + at, with), attempt->word + at + cut);
    return attempt->knows(attempt->edited, attempt->data);
}

/* People seldom get the first letter wrong. */
static bool is_one_edit_away(struct attempt *attempt, size_t length)
{
    const char *word = attempt->word;
    size_t most_cut = length >= SHORTEST_WITH_WRONG_LETTER ? 1 : 0;
    bool found = false;

    for (size_t at = 1; !found && at + 1 < length; at++)
        found = splice(attempt, at, 2, (char[]){word[at + 1], word[at], '\0'});
    for (size_t at = 1; !found && at < length; at++)
        if (length > SHORTEST_MENDED || word[at] == word[at - 1])
            found = splice(attempt, at, 1, "");
    for (size_t cut = 0; cut <= most_cut; cut++)
        for (size_t at = 1; at + cut <= length; at++)
            for (char letter = 'a'; !found && letter <= 'z'; letter++)
                found = splice(attempt, at, cut, (char[]){letter, '\0'});
    return found;
}

static bool split(struct attempt *attempt, size_t length, GPtrArray *words)
{
    for (size_t at = SHORTEST_PART; at + SHORTEST_PART <= length; at++) {
        if (splice(attempt, at, length - at, "") &&
            attempt->knows(attempt->word + at, attempt->data)) {
            g_ptr_array_add(words, g_strdup(attempt->edited));
            g_ptr_array_add(words, g_strdup(attempt->word + at));
            return true;
        }
    }
    return false;
}

void speller_mend(const char *word, speller_knows_fn *knows, const void *data, GPtrArray *words)
{
    struct attempt attempt = {word, knows, data};
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    bool is_suspect = word[length] == '\0' && length >= SHORTEST_MENDED &&
                      length <= LONGEST_MENDED && !knows(word, data);

    if (is_suspect && is_one_edit_away(&attempt, length))
        g_ptr_array_add(words, g_strdup(attempt.edited));
    else if (!is_suspect || !split(&attempt, length, words))
        g_ptr_array_add(words, g_strdup(word));
}
