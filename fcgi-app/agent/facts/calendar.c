/* Reads dates, days of the week and times of day. */
#include <string.h>

#include "agent/facts/readers.h"
#include "text/date.h"
#include "text/number.h"

#define NOON (12 * 60)

/* 1 for January, or 0. In lower case, "may" and "march" are verbs. */
static int month_of(const struct token *word)
{
    if (word->type != TOKEN_WORD || (word->shape == SHAPE_LOWER && token_is(word, "may march mar")))
        return 0;
    return date_month(word->text);
}

static struct numeral day_at(Tokens *tokens, int at)
{
    struct numeral day = numeral_at(tokens, at);

    /* To numeral_at(), "25,2026" is one number. */
    if (day.end == at + 3 && !day.in_words && digits_value(token_at(tokens, at + 2), 4, 4) > 0)
        day = (struct numeral){digits_value(token_at(tokens, at), 1, 2), at + 1};
    if (day.value < 1 || day.value > 31 || day.value != (int)day.value ||
        token_is(token_glued(tokens, day.end), ": %"))
        day.end = 0;
    return day;
}

/* Adds the date, with the year if one follows `end`. */
static int add_date(Scan *scan, int month, double day, int end)
{
    int at = end + token_is(token_glued(scan->tokens, end), ", . -");
    int year = digits_value(token_at(scan->tokens, at), 4, 4);
    bool has_year = year >= 1900 && year < 2200;

    return scan_add(scan, (struct fact){FACT_DATE, month * 100 + day, .year = has_year ? year : 0},
                    has_year ? at + 1 : end);
}

/* March 25, 2026; Mar. 25th; March 25-27; March 2026; in March. */
static int read_month_first(Scan *scan, int month)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at + 1;

    at += strlen(token_at(tokens, scan->at)->text) <= 4 && token_is(token_glued(tokens, at), ".");
    at += token_is(token_at(tokens, at), "the");

    struct numeral day = day_at(tokens, at);

    if (!day.end) {
        bool is_date = token_is(token_at(tokens, scan->at - 1), "in by until of early late mid") ||
                       digits_value(token_at(tokens, at), 4, 4) > 0;

        return is_date ? add_date(scan, month, 0, scan->at + 1) : 0;
    }
    if (token_is(token_glued(tokens, day.end), "-") && day_at(tokens, day.end + 1).end) {
        add_date(scan, month, day.value, day.end);
        day = day_at(tokens, day.end + 1);
    }
    return add_date(scan, month, day.value, day.end);
}

/* The short names are left out: "out" and "ago" are Portuguese months. */
static int month_abroad(const struct token *word)
{
    bool is_in_full = strlen(word->text) > 3 || token_is(word, "mai mei");

    return is_in_full ? date_month_abroad(word->text) : 0;
}

/* 25 March 2026; 25th of March; 25-Mar-2026; 25 de marzo; 25. März. */
static int read_day_first(Scan *scan)
{
    struct numeral day = day_at(scan->tokens, scan->at);

    if (!day.end)
        return 0;

    int at = day.end + token_is(token_at(scan->tokens, day.end), "of - de");
    int month = month_of(token_at(scan->tokens, at));

    if (!month) {
        at += token_is(token_glued(scan->tokens, at), ".");
        month = month_abroad(token_at(scan->tokens, at));
    }
    return month ? add_date(scan, month, day.value, at + 1) : 0;
}

static double month_and_day(int month, int day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= 31 ? month * 100 + day : 0;
}

/* 2026-03-25; 25.03.2026; 3/25/26; 3/25. Where day and month could be swapped, both readings. */
static int read_numeric_date(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at;
    const struct token *mark = token_glued(tokens, at + 1);

    if (scan->numeral.in_words || !token_is(mark, "- / ."))
        return 0;

    int a = digits_value(token_at(tokens, at), 1, 4);
    int b = digits_value(token_glued(tokens, at + 2), 1, 2);
    int c = token_is(token_glued(tokens, at + 3), mark->text)
                ? digits_value(token_glued(tokens, at + 4), 1, 4)
                : -1;
    struct fact date = {FACT_DATE, month_and_day(a, b), month_and_day(b, a)};

    if (a >= 1900 && month_and_day(b, c)) {
        date = (struct fact){FACT_DATE, month_and_day(b, c), .year = a};
        return scan_add(scan, date, at + 5 + token_is(token_glued(tokens, at + 5), "t"));
    }
    if ((!date.value && !date.other) || (c < 1900 && !token_is(mark, "/")) ||
        (a == 24 && b == 7 && c < 0))
        return 0;
    date.value = date.value ?: date.other;
    date.year = c < 0 ? 0 : c < 100 ? 2000 + c : c;
    return scan_add(scan, date, at + (c < 0 ? 3 : 5));
}

/* "Today" is a date only where a parcel moves: not in "how can I help today?". */
static int read_near_day(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *word = token_at(tokens, scan->at);
    int days = token_rank(word, "yesterday today tomorrow") - 1;

    if (days == 1)
        return scan_add(scan, (struct fact){FACT_NEAR_DAY, 1, 1}, scan->at + 1);
    if ((days < -1 && !token_is(word, "next")) ||
        !tokens_clause_has(tokens, scan->at, WORDS("${moves}")) ||
        tokens_clause_has(tokens, scan->at, "if doesn't hasn't not"))
        return 0;
    if (days >= -1)
        return scan_add(scan, (struct fact){FACT_NEAR_DAY, days, days}, scan->at + 1);
    return token_is(token_at(tokens, scan->at + 1), "week")
               ? scan_add(scan, (struct fact){FACT_NEAR_DAY, 1, 13}, scan->at + 2)
               : 0;
}

static int read_date(Scan *scan)
{
    const struct token *token = token_at(scan->tokens, scan->at);
    int month = month_of(token);

    if (month)
        return read_month_first(scan, month);
    if (!scan->numeral.end)
        return read_near_day(scan);
    return read_numeric_date(scan) ?: read_day_first(scan);
}

/* 1 for Monday, or 0. In lower case, "sat" and "sun" are ordinary words. */
static int weekday_of(const struct token *word)
{
    return word->shape == SHAPE_LOWER && strlen(word->text) == 3 ? 0 : date_weekday(word->text);
}

static int read_weekday(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    const struct token *word = token_at(tokens, scan->at);
    int first = weekday_of(word), last = first, end = scan->at + 1;

    /* That the shop is closed on Sunday follows from its being open from Monday to Friday. */
    bool casual = first && tokens_clause_has(tokens, scan->at, WORDS("${not open}"));

    if (token_is(word, "weekday weekdays")) {
        first = 1, last = 5, casual = true;
    } else if (token_is(word, "weekend weekends")) {
        first = 6, last = 7, casual = true;
    } else if (!first) {
        return 0;
    } else if (token_is(token_at(tokens, end), "- to through") &&
               weekday_of(token_at(tokens, end + 1))) {
        last = weekday_of(token_at(tokens, end + 1));
        end += 2;
    }
    for (int day = first;; day = day % 7 + 1) {
        scan_add(scan, (struct fact){FACT_WEEKDAY, day, .casual = casual}, end);
        if (day == last)
            return end;
    }
}

struct clock {
    struct fact time;
    int end;
    bool certain; /* it is a time whatever follows: more than a bare hour */
};

/* 9, 9:30, 17:00:05, 9am, 9.30 p.m., nine o'clock. */
static struct clock clock_at(Tokens *tokens, int at)
{
    int hour = digits_value(token_at(tokens, at), 1, 2), minute = 0;
    struct clock clock = {.end = at + 1};

    if (hour < 0)
        hour = number_of_word(token_at(tokens, at)->text);
    if (hour < 0 || hour > 24)
        return (struct clock){0};
    for (int part = 0; part < 2 && token_is(token_glued(tokens, clock.end), ": .") &&
                       digits_value(token_glued(tokens, clock.end + 1), 2, 2) >= 0;
         part++, clock.end += 2) {
        clock.certain |= token_is(token_at(tokens, clock.end), ":");
        minute = part ? minute : digits_value(token_at(tokens, clock.end + 1), 2, 2);
    }

    const struct token *word = token_at(tokens, clock.end);
    bool dotted = token_is(word, "a p") && token_is(token_glued(tokens, clock.end + 1), ".") &&
                  token_is(token_glued(tokens, clock.end + 2), "m");
    bool has_half = dotted || token_is(word, "am pm");

    if (has_half)
        hour = hour % 12 + (*word->text == 'p' ? 12 : 0);
    clock.time = (struct fact){FACT_TIME, hour * 60 + minute};
    if (!has_half && hour < 12 && *token_at(tokens, at)->text != '0')
        clock.time.other = clock.time.value + NOON;
    if (has_half || token_is(word, "o'clock")) {
        clock.end += dotted ? 3 : 1;
        clock.certain = true;
    }
    return clock;
}

static int read_time(Scan *scan)
{
    struct clock from = scan->numeral.end ? clock_at(scan->tokens, scan->at) : (struct clock){0};

    if (token_is(token_at(scan->tokens, scan->at), "noon midday"))
        return scan_add(scan, (struct fact){FACT_TIME, NOON}, scan->at + 1);
    if (!from.end)
        return 0;

    /* In "9 to 5pm" the second time makes the first one, and "from 9 to 5" may be either. */
    bool opens_range = token_is(token_at(scan->tokens, from.end), "- to until");

    if (from.certain || (opens_range && clock_at(scan->tokens, from.end + 1).certain))
        return scan_add(scan, from.time, from.end);
    return 0;
}

int read_calendar(Scan *scan)
{
    const struct token *word = token_at(scan->tokens, scan->at);

    if (!scan->numeral.end && !date_month(word->text) && !date_weekday(word->text) &&
        !token_is(word,
                  "weekday weekdays weekend weekends yesterday today tomorrow next noon midday"))
        return 0;
    return read_date(scan) ?: read_time(scan) ?: read_weekday(scan);
}
