#include "search/figures.h"

#include <string.h>

#include "text/number.h"

/* Moves past the next number. Its length is 0 if there is none. */
static struct number next_number(const char **text)
{
    *text += strcspn(*text, "0123456789");

    struct number number = number_read(*text, '.');

    *text += number.length;
    return number;
}

static bool opens_range(const char *rest)
{
    rest += strspn(rest, " ");
    return *rest == '-' || g_str_has_prefix(rest, "–") || g_str_has_prefix(rest, "to ");
}

static bool holds(const char *row, double value)
{
    for (struct number least; (least = next_number(&row)).length > 0;) {
        struct number most = opens_range(row) ? next_number(&row) : least;

        if (value == least.value || (value > least.value && value <= most.value))
            return true;
    }
    return false;
}

bool figures_meet(const char *question, const char *row)
{
    for (struct number asked; (asked = next_number(&question)).length > 0;)
        if (holds(row, asked.value))
            return true;
    return false;
}
