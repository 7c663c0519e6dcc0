#include "intake/import/notation.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define CODES "USD|EUR|GBP|CHF|CAD|AUD|NZD|INR|JPY|CNY|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|AED"
#define UNIT "(?:[A-Z]{0,2}\\p{Sc}|(?i:" CODES "|kr|zł|kč|rs|fr|pcs?|pieces?|units?|ea|each)\\.?)"

static const char number_pattern[] =
    "^(?<minus>[-−(])? ?(?:" UNIT " ?)?(?<minus2>[-−])?\\+?"
    "(?<digits>[0-9.,][0-9.,'’ ]{0,30}?)(?<exponent>[eE][-+]?[0-9]{1,2})?"
    "(?:[.,]-)?(?: ?" UNIT ")?(?<minus3>[-)])?$";

/* Groups: three parts of a date; hour, minute, second, AM or PM; and the offset from UTC. */
static const char time_pattern[] =
    "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    "([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+([0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+"
    "([0-9]{1,4})\\.?"
    "(?:(?:T|,? (?:at )?)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\\.[0-9]{1,9})?))? ?([ap]m)?)?"
    " ?(?:(?:UTC|GMT)(?=[-+]))?(Z|UTC|GMT|[-+](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)?$";

struct notations {
    GRegex *number, *time;
};

Notations *notations_new(void)
{
    Notations *notations = g_new(Notations, 1);

    notations->number = g_regex_new(number_pattern, 0, 0, NULL);
    notations->time = g_regex_new(time_pattern, G_REGEX_CASELESS, 0, NULL);
    return notations;
}

void notations_free(Notations *notations)
{
    g_regex_unref(notations->number);
    g_regex_unref(notations->time);
    g_free(notations);
}

/* Whether the digits make a number with this decimal mark, all other marks grouping thousands. */
static bool fits(const char *digits, char mark)
{
    const char *end = strchrnul(digits, mark);
    size_t group = strspn(digits, DIGITS);

    if (*end && end[1 + strspn(end + 1, DIGITS)])
        return false;
    if (digits + group == end)
        return group > 0 || (*end && end[1]);
    if (group < 1 || group > 3 || *digits == '0')
        return false;
    for (const char *at = digits + group; at < end; at += group) {
        at = g_utf8_next_char(at);
        group = strspn(at, DIGITS);
        if (group != 3 && (group != 2 || at + group == end)) /* India writes 1,00,000. */
            return false;
    }
    return true;
}

static enum notation read_digits(const char *digits, enum notation assumed, GString *out)
{
    enum notation possible =
        (fits(digits, '.') ? DECIMAL_POINT : 0) | (fits(digits, ',') ? DECIMAL_COMMA : 0);
    enum notation used = possible == EITHER_DECIMAL ? assumed & EITHER_DECIMAL : possible;

    for (const char *at = digits; *at; at++) {
        if (g_ascii_isdigit(*at))
            g_string_append_c(out, *at);
        else if (*at == (used == DECIMAL_COMMA ? ',' : '.'))
            g_string_append_c(out, '.');
    }
    return possible && !strpbrk(digits, ".,") ? NOTATION_PLAIN : possible;
}

static bool has_group(const GMatchInfo *match, const char *name)
{
    int start = -1;
    return g_match_info_fetch_named_pos(match, name, &start, NULL) && start >= 0;
}

enum notation notation_number(const Notations *notations, const char *text, enum notation assumed,
                              GString *out)
{
    g_autoptr(GMatchInfo) match = NULL;
    size_t bare = strspn(text, DIGITS ".,");

    g_string_truncate(out, 0);
    if (!text[bare] && bare <= 30)
        return read_digits(text, assumed, out);
    if (!g_regex_match(notations->number, text, 0, &match))
        return NOTATION_INVALID;
    if (has_group(match, "minus") || has_group(match, "minus2") || has_group(match, "minus3"))
        g_string_append_c(out, '-');

    g_autofree char *digits = g_match_info_fetch_named(match, "digits");
    g_autofree char *exponent = g_match_info_fetch_named(match, "exponent");
    if (exponent && *exponent) {
        /* Nobody groups thousands before an exponent. */
        bool valid = read_digits(g_strdelimit(digits, ",", '.'), DECIMAL_POINT, out) &
                     (DECIMAL_POINT | NOTATION_PLAIN);
        g_string_append(out, exponent);
        return valid ? NOTATION_PLAIN : NOTATION_INVALID;
    }
    /* No price in dollars or pounds has three decimals after a comma. */
    if ((*text == '$' || g_str_has_prefix(text, "£")) && strchr(digits, ',') && fits(digits, '.'))
        return read_digits(digits, DECIMAL_POINT, out) & DECIMAL_POINT;
    return read_digits(digits, assumed, out);
}

static int month_number(const char *word)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};

    for (size_t i = 0; g_ascii_isalpha(*word) && i < G_N_ELEMENTS(months); i++) {
        if (!g_ascii_strncasecmp(word, months[i], strlen(word)))
            return i + 1;
    }
    return atoi(word);
}

static bool write_date(const char *year, const char *month, const char *day, GString *out)
{
    int y = atoi(year) + (strlen(year) == 2 ? 2000 : 0), m = month_number(month), d = atoi(day);

    if (y < 1900 || m > 12 || d > 31 || !g_date_valid_dmy(d, m, y))
        return false;
    g_string_printf(out, "%04d-%02d-%02d", y, m, d);
    return true;
}

static enum notation read_date(char *const part[3], bool dotted, enum notation assumed,
                               GString *out)
{
    if (g_ascii_isdigit(*part[0]) && strlen(part[0]) == 4)
        return write_date(part[0], part[1], part[2], out) ? NOTATION_PLAIN : NOTATION_INVALID;

    bool day_first = write_date(part[2], part[1], part[0], out);
    bool month_first = write_date(part[2], part[0], part[1], out);
    if (!day_first || !month_first) {
        if (!day_first && !month_first)
            return NOTATION_INVALID;
        if (g_ascii_isalpha(*part[0]) || g_ascii_isalpha(*part[1]))
            return NOTATION_PLAIN;
        return day_first ? DAY_FIRST : MONTH_FIRST;
    }

    /* Those who write 01.02.2025 put the day first, unless the file shows otherwise. */
    if ((assumed & EITHER_ORDER) != MONTH_FIRST)
        write_date(part[2], part[1], part[0], out);
    return dotted || atoi(part[0]) == atoi(part[1]) ? NOTATION_PLAIN : EITHER_ORDER;
}

static bool append_clock(char *const part[5], GString *out)
{
    int hour = atoi(part[0]);

    if (hour > (*part[3] ? 12 : 23) || atoi(part[1]) > 59 || atoi(part[2]) > 59)
        return false;
    if (*part[3])
        hour = hour % 12 + (g_ascii_tolower(*part[3]) == 'p' ? 12 : 0);
    g_string_append_printf(out, " %02d:%s:%s%s", hour, *part[1] ? part[1] : "00",
                           *part[2] ? part[2] : "00", g_ascii_isalpha(*part[4]) ? "Z" : part[4]);
    return true;
}

/* 20250131, a spreadsheet's count of days, or Unix time in seconds or milliseconds. */
static bool read_count(const char *text, GString *out)
{
    size_t width = strspn(text, DIGITS);
    g_autofree char *number = g_strdelimit(g_strdup(text), ",", '.');
    double count = g_ascii_strtod(number, NULL);

    if (width == 8 && !text[8]) {
        char year[5] = {text[0], text[1], text[2], text[3]}, month[3] = {text[4], text[5]};
        return write_date(year, month, text + 6, out);
    }

    bool is_days = width == 5 && count > 30000 && count < 70000;
    if (!fits(number, '.') || !(is_days || ((width == 10 || width == 13) && *text == '1')))
        return false;

    double seconds = is_days ? (count - 25569) * 86400 + 0.5 : width == 13 ? count / 1000 : count;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)seconds);
    g_autofree char *written = g_date_time_format(time, is_days ? "%F %T" : "%F %TZ");
    g_string_assign(out, written);
    return true;
}

enum notation notation_time(const Notations *notations, const char *text, enum notation assumed,
                            GString *out)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(notations->time, text, 0, &match))
        return read_count(text, out) ? NOTATION_PLAIN : NOTATION_INVALID;

    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    char *part[8];
    for (guint i = 0, found = g_strv_length(groups); i < G_N_ELEMENTS(part); i++)
        part[i] = i + 1 < found ? groups[i + 1] : "";

    enum notation possible = read_date(part, text[strlen(part[0])] == '.', assumed, out);
    return possible && append_clock(part + 3, out) ? possible : NOTATION_INVALID;
}
