#include "intake/import/notation.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "text/date.h"
#include "text/money.h"
#include "text/number.h"
#include "text/wordlist.h"

#define DIGITS "0123456789"
#define UNIT(name) "(?<" name ">[\\pL\\p{Sc}]{1,6}\\.?)"

static const char number_pattern[] = "^(?<minus>[-−(])? ?(?:" UNIT(
    "before") " ?)?(?<minus2>[-−])?\\+?"
              "(?<digits>[0-9.,][0-9.,'’ ]{0,30}?)(?<exponent>[eE][-+]?[0-9]{1,2})?"
              "(?:[.,]-)?(?: ?" UNIT("after") ")?(?<minus3>[-)])?$";

/* What may follow a date. Groups: hour, minute, second, AM or PM, and the offset from UTC. */
static const char time_pattern[] =
    "^\\.?(?:(?:T|,? (?:at )?)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\\.[0-9]{1,9})?))? ?([ap]m)?)?"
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

static bool fits(const char *digits, char mark)
{
    return number_fits(digits, strlen(digits), mark);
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

/* Whether what stands beside the number, if anything, is a currency or a word for pieces. */
static bool is_unit(const GMatchInfo *match, const char *name)
{
    g_autofree char *unit = g_match_info_fetch_named(match, name);

    return !unit || !unit[money_sign_length(unit)] ||
           text_matches(unit, wordlist_pattern("cells", "^(?:${pieces})\\.?$"));
}

enum notation notation_number(const Notations *notations, const char *text, enum notation assumed,
                              GString *out)
{
    g_autoptr(GMatchInfo) match = NULL;
    size_t bare = strspn(text, DIGITS ".,");

    g_string_truncate(out, 0);
    if (!text[bare] && bare <= 30)
        return read_digits(text, assumed, out);
    if (!g_regex_match(notations->number, text, 0, &match) || !is_unit(match, "before") ||
        !is_unit(match, "after"))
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

static void write_date(const GDate *date, GString *out)
{
    g_string_printf(out, "%04d-%02d-%02d", g_date_get_year(date), g_date_get_month(date),
                    g_date_get_day(date));
}

static enum notation read_date(const struct date *date, bool dotted, enum notation assumed,
                               GString *out)
{
    bool day_first = g_date_valid(&date->day_first), month_first = g_date_valid(&date->month_first);

    /* Those who write 01.02.2025 put the day first, unless the file shows otherwise. */
    write_date(!day_first || (month_first && (assumed & EITHER_ORDER) == MONTH_FIRST)
                   ? &date->month_first
                   : &date->day_first,
               out);
    if (date->is_plain)
        return NOTATION_PLAIN;
    if (!day_first || !month_first)
        return day_first ? DAY_FIRST : MONTH_FIRST;
    return dotted || g_date_compare(&date->day_first, &date->month_first) == 0 ? NOTATION_PLAIN
                                                                               : EITHER_ORDER;
}

/* Past the "Mon, " of "Mon, 3 Feb 2025". */
static const char *skip_weekday(const char *text)
{
    size_t length = strcspn(text, ", ");
    g_autofree char *word = g_ascii_strdown(text, (gssize)length);

    return date_weekday(word) ? text + length + strspn(text + length, ", ") : text;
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
        g_string_printf(out, "%.4s-%.2s-%s", text, text + 4, text + 6);
        return date_read(out->str).length > 0;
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
    struct date date = date_read(text = skip_weekday(text));

    if (date.length == 0 || !g_regex_match(notations->time, text + date.length, 0, &match))
        return read_count(text, out) ? NOTATION_PLAIN : NOTATION_INVALID;

    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    char *part[5];
    for (guint i = 0, found = g_strv_length(groups); i < G_N_ELEMENTS(part); i++)
        part[i] = i + 1 < found ? groups[i + 1] : "";

    enum notation possible = read_date(&date, text[strspn(text, DIGITS)] == '.', assumed, out);
    return append_clock(part, out) ? possible : NOTATION_INVALID;
}
