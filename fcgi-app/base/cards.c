#include "base/cards.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define FEWEST_DIGITS 13
#define MOST_DIGITS 19
#define DIGITS_KEPT 4

static bool passes_luhn(const char *digits, int count)
{
    int sum = 0;

    for (int i = 0; i < count; i++) {
        int value = (digits[count - 1 - i] - '0') << (i % 2);
        sum += value > 9 ? value - 9 : value;
    }
    return sum % 10 == 0;
}

/* One tracking number in ten passes the checksum too, so the length must also suit the issuer. */
static bool is_card(const char *digits, int count)
{
    bool fits = false;

    switch (digits[0]) {
    case '2': /* Mastercard, Mir */
        fits = count == 16 && digits[1] >= '2' && digits[1] <= '7';
        break;
    case '3': /* American Express; Diners Club, JCB */
        fits = digits[1] == '4' || digits[1] == '7' ? count == 15 : count == 14 || count == 16;
        break;
    case '4': /* Visa */
        fits = count == 13 || count == 16 || count == 19;
        break;
    case '5': /* Mastercard, Maestro */
    case '6': /* Discover, UnionPay, RuPay */
        fits = count == 16 || count == 19;
        break;
    default:
        break;
    }
    return fits && passes_luhn(digits, count);
}

static const char *skip_separators(const char *text)
{
    for (int i = 0; i < 3; i++) {
        gunichar c = g_utf8_get_char(text);
        if (c != '.' && !g_unichar_isspace(c) && g_unichar_type(c) != G_UNICODE_DASH_PUNCTUATION)
            break;
        text = g_utf8_next_char(text);
    }
    return text;
}

/* The end of the card number that starts here, or NULL. An expiry date often follows one. */
static const char *read_card(const char *text, char last[DIGITS_KEPT])
{
    char digits[MOST_DIGITS];

    for (int count = 0; count < MOST_DIGITS && g_ascii_isdigit(*text);) {
        digits[count++] = *text++;
        if (g_ascii_isdigit(*text))
            continue;
        if (count >= FEWEST_DIGITS && is_card(digits, count)) {
            memcpy(last, digits + count - DIGITS_KEPT, DIGITS_KEPT);
            return text;
        }
        text = skip_separators(text);
    }
    return NULL;
}

char *cards_mask(const char *text)
{
    GString *masked = g_string_sized_new(strlen(text));

    while (*text) {
        char last[DIGITS_KEPT];
        const char *end = read_card(text, last);

        if (end) {
            g_string_append_printf(masked, "[card ending %.*s]", DIGITS_KEPT, last);
        } else {
            end = text + MAX(strspn(text, "0123456789"), 1);
            g_string_append_len(masked, text, end - text);
        }
        text = end;
    }
    return g_string_free(masked, false);
}
