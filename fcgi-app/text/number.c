#include "text/number.h"

#include <string.h>
#include <unicode/unum.h>

#include "text/wordlist.h"

#define DIGITS "0123456789"
#define MAX_NUMBER_BYTES 40
#define ORDINAL (1 << 24) /* a flag on a word's value */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UNumberFormat, unum_close)

static size_t count_digits(const char *at, const char *end)
{
    size_t count = 0;

    while (at + count < end && g_ascii_isdigit(at[count]))
        count++;
    return count;
}

bool number_fits(const char *digits, size_t length, char decimal_mark)
{
    const char *end = digits + length, *point = memchr(digits, decimal_mark, length) ?: end;
    size_t group = count_digits(digits, point);

    if (point < end && point + 1 + count_digits(point + 1, end) < end)
        return false;
    if (digits + group == point)
        return group > 0 || point + 1 < end;
    if (group < 1 || group > 3 || *digits == '0')
        return false;
    for (const char *at = digits + group; at < point; at += group) {
        if (*at != digits[count_digits(digits, point)])
            return false;
        at = g_utf8_next_char(at);
        group = count_digits(at, point);
        if (group != 3 && (group != 2 || at + group == point))
            return false;
    }
    return true;
}

static struct number read_with_mark(const char *text, size_t length, char mark)
{
    const char *point = memchr(text, mark, length);
    g_autoptr(GString) plain = g_string_new(NULL);

    for (const char *at = text; at < text + length; at++)
        if (at == point || g_ascii_isdigit(*at))
            g_string_append_c(plain, at == point ? '.' : *at);
    return (struct number){MIN(g_ascii_strtod(plain->str, NULL), 1e300), length,
                           point ? (int)(text + length - point - 1) : 0};
}

struct number number_read(const char *text, char usual_mark)
{
    char other_mark = usual_mark == ',' ? '.' : ',';
    size_t length = strspn(text, DIGITS);

    while (length > 0 && length < MAX_NUMBER_BYTES && text[length] && strchr(".,'", text[length]) &&
           g_ascii_isdigit(text[length + 1]))
        length += 1 + strspn(text + length + 1, DIGITS);
    for (; length > 0; length--) {
        if (g_ascii_isdigit(text[length]))
            continue;
        if (number_fits(text, length, usual_mark))
            return read_with_mark(text, length, usual_mark);
        if (number_fits(text, length, other_mark))
            return read_with_mark(text, length, other_mark);
    }
    return (struct number){0};
}

char number_usual_mark(const char *text)
{
    int lead = 0;

    for (const char *at = text + !!*text; *at; at++)
        if ((*at == '.' || *at == ',') && g_ascii_isdigit(at[-1]) && strspn(at + 1, DIGITS) == 2 &&
            !(at[3] && strchr(".,", at[3]) && g_ascii_isdigit(at[4])))
            lead += *at == ',' ? 1 : -1;
    return lead > 0 ? ',' : '.';
}

char *number_format(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(text, sizeof text, "%.6f", value));

    while (strchr(text, '.') && strchr("0.", text[length - 1]))
        text[--length] = '\0';
    return g_strdup(text);
}

/* ICU spells 100 as "one hundred", of which the last word is wanted. */
static void add_name(GHashTable *names, const UNumberFormat *format, int value, int flag)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[32];
    int length = unum_format(format, value, wide, G_N_ELEMENTS(wide), NULL, &status);

    g_assert(U_SUCCESS(status));

    g_autofree char *name = g_utf16_to_utf8(wide, length, NULL, NULL, NULL);
    const char *space = strrchr(name, ' ');

    g_hash_table_insert(names, g_strdup(space ? space + 1 : name), GINT_TO_POINTER(value | flag));
}

static void *name_numbers(G_GNUC_UNUSED void *nothing)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    UErrorCode status = U_ZERO_ERROR;
    g_autoptr(UNumberFormat) format = unum_open(UNUM_SPELLOUT, NULL, 0, "en", NULL, &status);

    for (int value = 0; value <= 100; value += value < 20 ? 1 : 10)
        add_name(names, format, value, 0);
    add_name(names, format, 1000, 0);
    add_name(names, format, 1000000, 0);
    unum_setTextAttribute(format, UNUM_DEFAULT_RULESET, u"%spellout-ordinal", -1, &status);
    for (int value = 1; value <= 30; value += value < 20 ? 1 : 10)
        add_name(names, format, value, ORDINAL);
    return names;
}

/* The value of a word, with ORDINAL added if it is one; or -1. */
static int value_of(const char *word)
{
    static GOnce names = G_ONCE_INIT;
    const char *listed = wordlist_group_of("numbers", word);
    void *value;

    if (listed)
        return (int)g_ascii_strtoll(listed, NULL, 10);
    return g_hash_table_lookup_extended(g_once(&names, name_numbers, NULL), word, NULL, &value)
               ? GPOINTER_TO_INT(value)
               : -1;
}

/* What a word multiplies by, as "dozen" and "hundred" do; or 0. */
static int scale_of(const char *word)
{
    int value = value_of(word);

    return value < ORDINAL && (value >= 100 || g_str_has_prefix(word, "dozen")) ? value : 0;
}

int number_of_word(const char *word)
{
    int value = value_of(word);

    return value < 100 && !scale_of(word) ? value : -1;
}

struct reader {
    struct word_source source;
    int at;
    bool is_ordinal;
};

static const char *peek(const struct reader *r, int ahead)
{
    return r->source.at(r->source.words, r->at + ahead);
}

static bool take(struct reader *r, const char *word)
{
    bool found = g_str_equal(peek(r, 0), word);

    r->at += found;
    return found;
}

static bool take_scale(struct reader *r, int scale)
{
    bool found = !r->is_ordinal && scale_of(peek(r, 0)) == scale;

    r->at += found;
    return found;
}

static double take_and_a_half(struct reader *r)
{
    struct reader ahead = *r;

    if (!take(&ahead, "and") || !take(&ahead, "a") || !take(&ahead, "half"))
        return 0;
    *r = ahead;
    return 0.5;
}

/* "Seven", "twenty five", "twenty-first"; or -1. */
static int take_below_hundred(struct reader *r)
{
    int value = value_of(peek(r, 0));

    if (value < 0 || scale_of(peek(r, 0)))
        return -1;
    r->at++;
    if (value >= 20 && value < ORDINAL) {
        int hyphen = g_str_equal(peek(r, 0), "-"), ones = value_of(peek(r, hyphen));

        if (ones % ORDINAL >= 1 && ones % ORDINAL <= 9) {
            r->at += hyphen + 1;
            value += ones;
        }
    }
    r->is_ordinal = value >= ORDINAL;
    return value % ORDINAL;
}

/* The "and twenty" of "a hundred and twenty"; 0 if there is none. */
static double take_remainder(struct reader *r, bool may_have_hundreds)
{
    struct reader ahead = *r;

    take(&ahead, "and");

    int value = take_below_hundred(&ahead);

    if (value < 0)
        return 0;
    *r = ahead;
    return may_have_hundreds && take_scale(r, 100) ? value * 100 + take_remainder(r, false) : value;
}

static double take_decimals(struct reader *r)
{
    struct reader ahead = *r;
    double value = 0, place = 1;

    if (!take(&ahead, "point"))
        return take_and_a_half(r);
    for (int digit; (digit = number_of_word(peek(&ahead, 0))) >= 0 && digit <= 9;) {
        value += digit * (place /= 10);
        r->at = ++ahead.at;
    }
    return value;
}

static struct spelled_number take_scales(struct reader *r, double value)
{
    if (take_scale(r, 100))
        value = value * 100 + take_remainder(r, false);
    if (take_scale(r, 1000))
        value = value * 1000 + take_remainder(r, true);
    if (!r->is_ordinal)
        value += take_decimals(r);
    if (take_scale(r, 12))
        value = (value + take_and_a_half(r)) * 12;
    else if (take_scale(r, 1000000))
        value *= 1e6;
    return (struct spelled_number){value, r->at, r->is_ordinal};
}

struct spelled_number number_read_after(struct word_source source, int next, double digits)
{
    return take_scales(&(struct reader){source, next}, digits);
}

struct spelled_number number_read_spelled(struct word_source source, int start)
{
    struct reader r = {source, start};
    bool has_article = take(&r, "a");

    /* "Half a dozen" and "half a kilo" are numbers, but "half the keyboards" is not. */
    if (take(&r, "half"))
        return take(&r, "a") || take(&r, "an") || scale_of(peek(&r, 0))
                   ? take_scales(&r, 0.5)
                   : (struct spelled_number){0};

    const char *word = peek(&r, 0);

    if (scale_of(word) &&
        (has_article ? !g_str_equal(peek(&r, 1), "total") && !g_str_has_suffix(word, "s")
                     : g_str_equal(word, "dozen") || g_str_equal(word, "hundred")))
        return take_scales(&r, 1);

    int value = has_article ? -1 : take_below_hundred(&r);

    return value < 0 ? (struct spelled_number){0} : take_scales(&r, value);
}
