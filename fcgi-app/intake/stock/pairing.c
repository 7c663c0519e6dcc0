#include "intake/stock/pairing.h"

#include "text/speller.h"

#include <string.h>

#define MAX_NAME_WORDS 64
#define MAX_JOINED 3

GArray *split_name(const char *text)
{
    GArray *words = words_from(text);

    for (size_t i = words->len; i-- > 0;)
        if (word_at(words, i)->kind == WORD_MARK || i >= MAX_NAME_WORDS)
            g_array_remove_index(words, i);
    return words;
}

/* Runs words together, with 0 read as o and 1 as l, since a scanner confuses them. */
static bool join(const GArray *words, size_t start, size_t count, char *out, size_t size)
{
    *out = '\0';
    for (size_t i = start; i < start + count; i++)
        if (i >= words->len || g_strlcat(out, word_at(words, i)->text, size) >= size)
            return false;
    g_strdelimit(out, "0", 'o');
    g_strdelimit(out, "1", 'l');
    return true;
}

/* Speech gives "pro book" for ProBook, and a till gives "AUDIOMAXPRO". */
static bool pair_joined(const GArray *words, size_t i, const GArray *name, struct pairing *pair)
{
    char said[64], named[64];

    for (pair->said = 1; pair->said <= MAX_JOINED && join(words, i, pair->said, said, sizeof said);
         pair->said++)
        for (pair->named = pair->said == 1 ? 2 : 1;
             pair->named <= MAX_JOINED && join(name, pair->at, pair->named, named, sizeof named);
             pair->named++)
            if (same_noun(said, named))
                return true;
    return false;
}

static bool pair_at(const GArray *words, size_t i, const GArray *name, enum tolerance tolerance,
                    struct pairing *pair)
{
    const Word *said = word_at(words, i), *named = word_at(name, pair->at);

    pair->said = pair->named = 1;
    pair->is_typo = tolerance >= TYPO;
    if (tolerance == EXACT)
        return same_noun(said->text, named->text);
    if (said->kind != WORD_LETTERS || said->text[0] != named->text[0])
        return false;
    if (tolerance == JOINED)
        return pair_joined(words, i, name, pair);
    if (tolerance == TYPO)
        return !said->reserved && one_typo_apart(said->text, named->text);
    return strlen(said->text) >= 4 && g_str_has_prefix(named->text, said->text);
}

bool pair_up(const GArray *words, size_t i, const GArray *name, guint64 used, enum tolerance most,
             struct pairing *pair)
{
    for (enum tolerance tolerance = EXACT; tolerance <= most; tolerance++)
        for (pair->at = 0; pair->at < name->len; pair->at++)
            if (!(used >> pair->at & 1) && pair_at(words, i, name, tolerance, pair))
                return true;
    return false;
}

guint64 bits(size_t from, size_t count)
{
    return (count == 64 ? G_MAXUINT64 : ((guint64)1 << count) - 1) << from;
}

bool has_its_unit(const GArray *words, size_t i, const GArray *name, size_t at)
{
    return at + 1 < name->len && (word_at(name, at + 1)->glued || at == 0) &&
           word_is(words, i + 1 + word_is(words, i + 1, "-"), word_at(name, at + 1)->text);
}
