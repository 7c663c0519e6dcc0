#include "intake/stock/units.h"

#include "text/wordlist.h"

struct measure {
    const char *symbol;
    char dimension;
    double size;
};

static const struct measure measures[] = {
    {"kg", 'w', 1000}, {"g", 'w', 1},  {"lb", 'w', 453.59237}, {"oz", 'w', 28.349523125},
    {"l", 'v', 1000},  {"ml", 'v', 1}, {"m", 'l', 100},        {"cm", 'l', 1},
};

static const struct measure *find_measure(const char *symbol)
{
    for (size_t i = 0; symbol && i < G_N_ELEMENTS(measures); i++)
        if (g_str_equal(measures[i].symbol, symbol))
            return &measures[i];
    return NULL;
}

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
    return group ? UNIT_MEASURE : UNIT_NONE;
}

const char *unit_symbol(const char *word)
{
    return unit_of(word) == UNIT_MEASURE ? wordlist_group_of("units", word) : NULL;
}

double unit_ratio(const char *from_symbol, const char *to_symbol)
{
    const struct measure *from = find_measure(from_symbol), *to = find_measure(to_symbol);

    return from && to && from->dimension == to->dimension ? from->size / to->size : 0;
}
