#include "text/money.h"

#include <string.h>
#include <unicode/ucurr.h>

#include "text/wordlist.h"

#define MAX_SIGN_BYTES 4

struct currencies {
    GHashTable *signs; /* a code to the sign used at home: "cad" to "$" */
    GHashTable *codes; /* a code, or the sign used abroad, to the code: "ca$" to "cad" */
};

static char *sign_of(const char *code, UCurrNameStyle style)
{
    UErrorCode status = U_ZERO_ERROR;
    g_autofree UChar *wide = g_utf8_to_utf16(code, -1, NULL, NULL, NULL);
    int length = 0;
    const UChar *name = ucurr_getName(wide, "en", style, NULL, &length, &status);
    g_autofree char *sign = g_utf16_to_utf8(name, length, NULL, NULL, NULL);

    return g_utf8_strdown(sign, -1);
}

static void *list_currencies(G_GNUC_UNUSED void *nothing)
{
    struct currencies *all = g_new(struct currencies, 1);
    UErrorCode status = U_ZERO_ERROR;
    UEnumeration *codes = ucurr_openISOCurrencies(UCURR_COMMON | UCURR_NON_DEPRECATED, &status);

    all->signs = g_hash_table_new(g_str_hash, g_str_equal);
    all->codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *upper; (upper = uenum_next(codes, NULL, &status));) {
        char *code = g_ascii_strdown(upper, -1);

        g_hash_table_insert(all->signs, code, sign_of(upper, UCURR_NARROW_SYMBOL_NAME));
        g_hash_table_insert(all->codes, sign_of(upper, UCURR_SYMBOL_NAME), code);
        g_hash_table_insert(all->codes, g_strdup(code), code);
    }
    uenum_close(codes);
    return all;
}

static const struct currencies *currencies(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, list_currencies, NULL);
}

static bool is_sign(const char *text)
{
    return g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_CURRENCY_SYMBOL;
}

bool money_is_code(const char *word)
{
    return strlen(word) == 3 && g_hash_table_contains(currencies()->signs, word) &&
           !wordlist_has("money", "not money", word);
}

const char *money_currency(const char *word)
{
    if (money_is_code(word) || (is_sign(word) && !*g_utf8_next_char(word)))
        return g_intern_string(word);
    return wordlist_has("money", "not money", word) ? NULL : wordlist_group_of("money", word);
}

size_t money_sign_length(const char *text)
{
    const char *end = text;

    while (end - text <= MAX_SIGN_BYTES && g_unichar_isalpha(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    if (is_sign(end) && end - text <= 2)
        return g_utf8_next_char(end) - text;
    if (end == text || end - text >= MAX_SIGN_BYTES)
        return 0;

    g_autofree char *word = g_utf8_strdown(text, end - text);

    return money_currency(word) ? end - text + (*end == '.' && end - text == 2) : 0;
}

bool money_may_mean(const char *sign, const char *code)
{
    const char *home_sign = g_hash_table_lookup(currencies()->signs, code);

    /* Brazil's "R$" is a "$", and Pakistan's "Rs" is a rupee. */
    return !g_strcmp0(money_likeliest_code(sign), code) ||
           (home_sign &&
            (g_str_has_suffix(home_sign, sign) || !g_strcmp0(money_currency(home_sign), sign)));
}

const char *money_likeliest_code(const char *sign)
{
    return g_hash_table_lookup(currencies()->codes, g_str_equal(sign, "us$") ? "$" : sign);
}

const char *money_find_code(const char *text)
{
    for (bool is_in_word = false; *text; text = g_utf8_next_char(text)) {
        if (g_str_has_prefix(text, "EURO"))
            return "EUR";

        size_t length = is_in_word && !is_sign(text) ? 0 : money_sign_length(text);

        is_in_word = g_unichar_isalpha(g_utf8_get_char(text));
        if (length == 0 || *text == '$' || g_str_has_prefix(text, "¥"))
            continue;

        g_autofree char *sign = g_utf8_strdown(text, (gssize)length);
        const char *code = money_likeliest_code(g_str_equal(sign, "zł") ? "pln" : sign);
        g_autofree char *upper = code ? g_ascii_strup(code, -1) : NULL;

        if (upper)
            return g_intern_string(upper);
    }
    return NULL;
}
