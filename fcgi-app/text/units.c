#include "text/units.h"

#include <string.h>

#include "text/wordlist.h"

enum unit unit_of(const char *word)
{
    static const char *const groups[] = {[UNIT_PIECES] = "piece",
                                         [UNIT_PACKS] = "pack",
                                         [UNIT_CASES] = "case",
                                         [UNIT_DOZENS] = "dozen"};
    const char *group = wordlist_group_of("units", word);

    for (enum unit unit = UNIT_PIECES; group && unit < UNIT_MEASURE; unit++)
        if (g_str_equal(group, groups[unit]))
            return unit;
    return unit_symbol(word) ? UNIT_MEASURE : UNIT_NONE;
}

struct worth unit_worth(const char *word)
{
    const char *group = wordlist_group_of("measures", word);

    return group ? (struct worth){strchr(group, ' ') + 1, g_ascii_strtod(group, NULL)}
                 : (struct worth){0};
}

const char *unit_symbol(const char *word)
{
    const char *group = wordlist_group_of("measures", word);
    const char *symbol = group ? *wordlist_phrases("measures", group) : "";

    return wordlist_has("units", "measure", symbol) ? symbol : NULL;
}

double unit_ratio(const char *from_symbol, const char *to_symbol)
{
    struct worth from = unit_worth(unit_symbol(from_symbol ?: "") ?: "");
    struct worth to = unit_worth(unit_symbol(to_symbol ?: "") ?: "");

    return from.dimension && !g_strcmp0(from.dimension, to.dimension) ? from.size / to.size : 0;
}
