#include "text/speller.h"

#include <string.h>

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

/* Tries the likeliest typos first. People seldom get the first letter wrong. */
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
    for (size_t at = 0; !found && at < length; at++)
        found = word[at] == 'f' && splice(attempt, at, 1, "ph");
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

static size_t common_prefix(const char *a, const char *b)
{
    size_t length = 0;

    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

bool same_noun(const char *a, const char *b)
{
    static const char *const endings[][2] = {
        {"", "s"}, {"", "es"}, {"y", "ies"}, {"f", "ves"}, {"fe", "ves"},
    };
    size_t stem = common_prefix(a, b);

    a += stem;
    b += stem;
    for (size_t i = 0; i < G_N_ELEMENTS(endings) && stem >= 2; i++)
        if ((g_str_equal(a, endings[i][0]) && g_str_equal(b, endings[i][1])) ||
            (g_str_equal(b, endings[i][0]) && g_str_equal(a, endings[i][1])))
            return true;
    return !*a && !*b;
}

static bool same_ending(const char *a, const char *b)
{
    size_t same = common_prefix(a, b);

    a += same;
    b += same;
    return (!*a && (!*b || g_str_equal(b, "s"))) || (!*b && g_str_equal(a, "s"));
}

/* The first letter is rarely the slip, and "toaster" must not pass for "coaster". */
bool one_typo_apart(const char *a, const char *b)
{
    size_t same = common_prefix(a, b);

    if (same == 0 || MAX(strlen(a), strlen(b)) < 5)
        return false;
    a += same;
    b += same;
    if (!*a || !*b)
        return strlen(a) + strlen(b) == 1;
    return same_ending(a + 1, b + 1) || same_ending(a + 1, b) || same_ending(a, b + 1) ||
           (a[0] == b[1] && a[1] == b[0] && same_ending(a + 2, b + 2));
}
