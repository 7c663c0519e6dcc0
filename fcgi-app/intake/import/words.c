#include "intake/import/words.h"

#include <glib.h>
#include <string.h>

#include "base/text.h"
#include "text/wordlist.h"

#define LONGER_THAN_ANY 32 /* placeholder, in bytes; a cell may hold pages */

static char *squeeze(const char *text)
{
    GString *word = g_string_new(NULL);

    for (; *text; text++) {
        if (g_ascii_isalnum(*text) || (guchar)*text > 127)
            g_string_append_c(word, g_ascii_tolower(*text));
    }
    return g_string_free(word, false);
}

const char *order_status(const char *word)
{
    g_autofree char *key = squeeze(g_str_has_prefix(word, "wc-") ? word + 3 : word);

    return wordlist_group_of("statuses", key);
}

/* WooCommerce writes -1 for a draft, and 2 for a product that awaits review. */
const char *truth_value(const char *word)
{
    char *end;
    double number = g_ascii_strtod(word, &end);
    g_autofree char *key = squeeze(word);

    if (*end || end == word)
        return wordlist_has("cells", "true", key)    ? "true"
               : wordlist_has("cells", "false", key) ? "false"
                                                     : NULL;
    return number == 1 ? "true" : number == 0 || number == -1 || number == 2 ? "false" : NULL;
}

bool is_placeholder(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, (gssize)strnlen(text, LONGER_THAN_ANY));

    return wordlist_has("cells", "placeholder", lower);
}

bool is_web_address(const char *text)
{
    return (g_str_has_prefix(text, "https://") || g_str_has_prefix(text, "http://")) &&
           !g_str_has_suffix(text, "://") && !strpbrk(text, " \t\r\n");
}

bool is_tracking_number(const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \n,;", -1);
    int most_digits = 0;
    bool has_prose = false;

    for (char **word = words; *word; word++) {
        int digits = 0;
        for (const char *at = *word; *at; at++)
            digits += g_ascii_isdigit(*at);
        if (digits <= 8 && strpbrk(*word, "-/.") &&
            text_matches(*word, "^(\\d{4}-\\d\\d?-\\d\\d?|\\d\\d?[-/.]\\d\\d?([-/.]\\d{2,4})?)$"))
            digits = 0;
        most_digits = MAX(most_digits, digits);
        has_prose |= !digits && strlen(*word) > 2;
    }
    /* "DHL 0034 0434" and "77" are numbers; "due in 2 days" is not. */
    return most_digits >= (has_prose ? 4 : 1) && text[strspn(text, "0 ")];
}

bool is_rounded(const char *text)
{
    size_t mantissa = strspn(text, G_CSET_DIGITS ".,");
    const char *exponent = text + mantissa + 1;

    if (!mantissa || g_ascii_toupper(text[mantissa]) != 'E' || !*exponent)
        return false;
    return (*exponent == '+' || strchr(".,", text[1])) &&
           !exponent[strspn(exponent, "+" G_CSET_DIGITS)];
}
