#include "text/date.h"

#include <string.h>
#include <unicode/udat.h>

#define MAX_PART_BYTES 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UDateFormat, udat_close)

struct names {
    GHashTable *months, *months_abroad, *weekdays;
};

static void add_names(GHashTable *names, const UDateFormat *format, UDateFormatSymbolType type)
{
    bool are_days = type == UDAT_WEEKDAYS || type == UDAT_SHORT_WEEKDAYS;

    /* ICU counts months from 0, and days from 1 for Sunday. */
    for (int i = are_days; i < udat_countSymbols(format, type); i++) {
        UErrorCode status = U_ZERO_ERROR;
        UChar wide[32];
        int length = udat_getSymbols(format, type, i, wide, G_N_ELEMENTS(wide), &status);
        g_autofree char *name = g_utf16_to_utf8(wide, length, NULL, NULL, NULL);
        char *lower = g_utf8_strdown(name, (gssize)strcspn(name, "."));
        void *number = GINT_TO_POINTER(are_days ? (i + 5) % 7 + 1 : i + 1);

        g_hash_table_insert(names, g_str_to_ascii(lower, "C"), number);
        g_hash_table_insert(names, lower, number);
    }
}

static void *list_names(G_GNUC_UNUSED void *nothing)
{
    static const char *const locales[] = {"en", "en_GB", "fr", "de", "es", "it", "pt", "nl"};
    struct names *names = g_new(struct names, 1);

    names->months = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->months_abroad = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->weekdays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(locales); i++) {
        UErrorCode status = U_ZERO_ERROR;
        g_autoptr(UDateFormat) format =
            udat_open(UDAT_PATTERN, UDAT_PATTERN, locales[i], u"UTC", -1, u"y", -1, &status);
        bool is_english = g_str_has_prefix(locales[i], "en");

        g_assert(U_SUCCESS(status));
        add_names(is_english ? names->months : names->months_abroad, format, UDAT_MONTHS);
        add_names(is_english ? names->months : names->months_abroad, format, UDAT_SHORT_MONTHS);
        if (is_english) {
            add_names(names->weekdays, format, UDAT_WEEKDAYS);
            add_names(names->weekdays, format, UDAT_SHORT_WEEKDAYS);
        }
    }
    return names;
}

static const struct names *names(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, list_names, NULL);
}

int date_month(const char *word)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(names()->months, word));
}

int date_month_abroad(const char *word)
{
    return date_month(word) ?: GPOINTER_TO_INT(g_hash_table_lookup(names()->months_abroad, word));
}

int date_weekday(const char *word)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(names()->weekdays, word));
}

/* A day, a month or a year. */
struct part {
    int value;
    size_t digits; /* 0 for the name of a month */
};

static const char *read_part(const char *at, struct part *part)
{
    const char *end = at + (part->digits = strspn(at, "0123456789"));

    if (part->digits > 0) {
        part->value = part->digits <= 4 ? (int)g_ascii_strtoll(at, NULL, 10) : 0;
        for (const char *suffix = "stndrdther"; *suffix && part->digits <= 2; suffix += 2)
            if (g_ascii_strncasecmp(end, suffix, 2) == 0)
                return end + 2;
        return end;
    }
    while (end - at < MAX_PART_BYTES && g_unichar_isalpha(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);

    g_autofree char *word = g_utf8_strdown(at, end - at);

    part->value = date_month_abroad(word);
    return end;
}

static void set_date(GDate *date, struct part year, struct part month, struct part day)
{
    int whole_year = year.value + (year.digits == 2 ? 2000 : 0);

    if (day.digits > 0 && day.digits <= 2 && day.value <= 31 && month.digits <= 2 &&
        month.value <= 12 && whole_year >= 1900 &&
        g_date_valid_dmy(day.value, month.value, whole_year))
        g_date_set_dmy(date, day.value, month.value, whole_year);
}

struct date date_read(const char *text)
{
    struct date date = {0};
    struct part parts[3];
    const char *at = text;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        size_t gap = i > 0 ? strspn(at, "-/., ") : 0;

        if (i > 0 && (gap == 0 || gap > 3))
            return date;
        at = read_part(at + gap, &parts[i]);
        if (parts[i].value == 0 && parts[i].digits != 2)
            return date;
    }
    date.is_plain = parts[0].digits == 4 || parts[0].digits == 0 || parts[1].digits == 0;
    if (parts[0].digits == 4) {
        set_date(&date.month_first, parts[0], parts[1], parts[2]);
    } else {
        set_date(&date.day_first, parts[2], parts[1], parts[0]);
        set_date(&date.month_first, parts[2], parts[0], parts[1]);
    }
    if (g_date_valid(&date.day_first) || g_date_valid(&date.month_first))
        date.length = at - text;
    return date;
}

static bool is_in_code(char c)
{
    return g_ascii_isalnum(c) || c == '/' || c == '-';
}

/* Figures in a table, as in "2 10.12" or "3 4 25", are no date: its two marks are the same. */
static bool has_one_mark(const char *text, size_t length)
{
    const char *mark = text + strspn(text, "0123456789");

    for (const char *at = text; at < text + length; at++)
        if (!g_ascii_isdigit(*at) && *at != *mark)
            return false;
    return strchr("-/.", *mark);
}

const char *date_find(const char *text, struct date *date)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (!g_ascii_isalnum(*at) || (at > text && (is_in_code(at[-1]) || at[-1] == '.')))
            continue;
        *date = date_read(at);

        const char *end = at + date->length;
        bool has_name = date->length > strspn(at, "0123456789-/., ");

        if (date->length > 0 && (!is_in_code(*end) || *end == 'T') &&
            !(strchr(".,", *end) && *end && g_ascii_isdigit(end[1])) &&
            (has_name || has_one_mark(at, date->length)))
            return at;
    }
    return NULL;
}
