#include "intake/import/words.h"

#include <glib.h>
#include <string.h>

#include "base/text.h"
#include "text/words.h"

struct meaning {
    const char *value;
    const char *words; /* lower-case letters and digits, with spaces between */
};

/* "Completed" and "fulfilled" mean that the shop has sent it, not that it has arrived. */
static const struct meaning statuses[] = {
    {"pending", "pending pendingpayment awaitingpayment unpaid"},
    {"on_hold", "onhold hold backordered backorder"},
    {"processing", "processing paid new open confirmed placed unfulfilled unshipped notshipped "
                   "inprogress preparing packing packed readytoship awaitingshipment "
                   "awaitingfulfillment pendingfulfillment scheduled processed labelcreated"},
    {"partly_shipped", "partlyshipped partiallyshipped partialshipped partial partiallyfulfilled"},
    {"shipped", "shipped fulfilled completed complete dispatched despatched sent intransit"},
    {"out_for_delivery", "outfordelivery"},
    {"delivered", "delivered collected pickedup"},
    {"cancelled", "cancelled canceled voided void restocked"},
    {"returned", "returned"},
    {"refunded", "refunded"},
    {"failed", "failed paymentfailed declined"},
    {0},
};

static const struct meaning truths[] = {
    {"true",
     "true t yes y x instock available backorder onbackorder active published continue notify "
     "wahr vrai verdadero ja oui"},
    {"false", "false f no n outofstock soldout unavailable inactive draft private deny "
              "falsch faux falso nein non"},
    {0},
};

static const char *look_up(const struct meaning *meanings, const char *text)
{
    g_autoptr(GString) word = g_string_new(NULL);

    for (; *text; text++) {
        if (g_ascii_isalnum(*text) || (guchar)*text > 127)
            g_string_append_c(word, g_ascii_tolower(*text));
    }
    while (meanings->value && !words_find(meanings->words, word->str))
        meanings++;
    return meanings->value;
}

const char *order_status(const char *word)
{
    return look_up(statuses, g_str_has_prefix(word, "wc-") ? word + 3 : word);
}

/* WooCommerce writes -1 for a draft, and 2 for a product that awaits review. */
const char *truth_value(const char *word)
{
    char *end;
    double number = g_ascii_strtod(word, &end);

    if (*end || end == word)
        return look_up(truths, word);
    return number == 1 ? "true" : number == 0 || number == -1 || number == 2 ? "false" : NULL;
}

bool is_placeholder(const char *text)
{
    static const char *const placeholders[] = {"-",    "--",   "–",   "—",       "n/a",
                                               "null", "none", "tbd", "pending", "unknown"};

    for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++) {
        if (!g_ascii_strcasecmp(text, placeholders[i]))
            return true;
    }
    return false;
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
