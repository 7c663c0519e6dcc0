#include "intake/import/cell.h"

#include <string.h>

#include "base/text.h"
#include "intake/import/words.h"
#include "text/email.h"
#include "text/html.h"
#include "text/money.h"

#define DIGITS "0123456789"
#define MAX_CODE_CHARS 255
#define MAX_LINE_CHARS 1000
#define MAX_TEXT_CHARS 100000

#define refuse(error, ...) fail(error, ERROR_UNREADABLE, __VA_ARGS__)

/* Trims, and makes each run of white space one space, or up to two line breaks if those count. */
static void tidy(GString *value, bool keep_lines)
{
    char *out = value->str;
    int breaks = 0;
    bool gap = false;

    for (const char *at = value->str, *next; *at; at = next) {
        gunichar letter = (guchar)*at < 128 ? (gunichar)*at : g_utf8_get_char(at);
        next = g_utf8_next_char(at);
        if (letter <= ' ' || (letter > 127 && g_unichar_isspace(letter))) {
            gap = true;
            breaks += keep_lines && letter == '\n';
        } else if (letter != 0xFEFF && letter != 0x200B) {
            if (gap && out > value->str)
                out = mempcpy(out, breaks ? "\n\n" : " ", CLAMP(breaks, 1, 2));
            while (at < next)
                *out++ = *at++;
            gap = false;
            breaks = 0;
        }
    }
    g_string_truncate(value, out - value->str);
}

/* Prose keeps its ™ and ½. In anything else a full-width digit is the digit. */
static void normalise(GString *value, bool is_prose)
{
    if (g_str_is_ascii(value->str))
        return;

    g_autofree char *normal =
        g_utf8_normalize(value->str, -1, is_prose ? G_NORMALIZE_NFC : G_NORMALIZE_NFKC);
    g_string_assign(value, normal ?: "");
}

static bool read_code(GString *value, bool is_serial, GError **error)
{
    static const char *const failures[] = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", NULL};

    /* ="0042" is how some exports keep a spreadsheet's hands off a number. */
    if (value->len > 3 && g_str_has_prefix(value->str, "=\"") && g_str_has_suffix(value->str, "\""))
        g_string_erase(g_string_truncate(value, value->len - 1), 0, 2);

    size_t digits = strspn(value->str, DIGITS);
    if (is_rounded(value->str))
        return refuse(error, "is a long number that was rounded, and its digits are lost. Export "
                             "it again, and keep this column as text.");
    if (g_strv_contains(failures, value->str))
        return refuse(error, "is a spreadsheet's error, not a value.");
    if (is_serial && digits && g_str_equal(value->str + digits, ".0"))
        g_string_truncate(value, digits);
    return true;
}

/* Whether the value fits both conventions, and the file shows both or neither. */
static bool is_unsettled(enum notation shown, enum notation assumed, enum notation both)
{
    return shown == both && ((assumed & both) == both || !(assumed & both));
}

static bool read_number(enum cell_type type, const struct cell_rules *rules, struct cell *cell,
                        GError **error)
{
    g_autofree char *text = g_strdup(cell->value->str);

    /* WooCommerce's and Shopify's words for a variant with no count of its own. */
    if (g_str_equal(text, SHARED_STOCK) || !g_ascii_strcasecmp(text, "not stocked"))
        return g_string_truncate(cell->value, 0);

    cell->shown = notation_number(rules->notations, text, rules->assumed, cell->value);
    if (!cell->shown)
        return refuse(error, "is not a number.");
    if (is_unsettled(cell->shown, rules->assumed, EITHER_DECIMAL)) {
        cell->needs = "decimal";
        return refuse(error, "may have decimals or thousands, and the file does not show which.");
    }

    double number = g_ascii_strtod(cell->value->str, NULL);
    if (type == CELL_AMOUNT && number < 0)
        return refuse(error, "is negative.");
    if (ABS(number) >= 1e12)
        return refuse(error, "is too large. Is it in the right column?");
    return true;
}

static bool read_time(const struct cell_rules *rules, struct cell *cell, GError **error)
{
    g_autofree char *text = g_strdup(cell->value->str);

    /* MySQL's way to write no date. */
    if (g_str_has_prefix(text, "0000-00-00"))
        return g_string_truncate(cell->value, 0);

    cell->shown = notation_time(rules->notations, text, rules->assumed, cell->value);
    if (!cell->shown)
        return refuse(error, "is not a date. Write it like 2025-01-31 or 2025-01-31 14:30.");
    if (is_unsettled(cell->shown, rules->assumed, EITHER_ORDER)) {
        cell->needs = "dates";
        return refuse(error, "may have the day or the month first, and the file does not show "
                             "which.");
    }
    return true;
}

static bool read_status(const struct cell_rules *rules, struct cell *cell, GError **error)
{
    const char *word = cell->value->str;
    const char *status = order_status(json_get_text(rules->statuses, word) ?: word);

    if (!status && is_placeholder(word))
        return g_string_truncate(cell->value, 0);
    if (!status) {
        cell->needs = "status";
        return refuse(error, "is not a known status, such as processing, shipped, delivered or "
                             "cancelled.");
    }
    return g_string_assign(cell->value, status);
}

static bool read_flag(GString *value, GError **error)
{
    const char *truth = truth_value(value->str);

    if (!truth)
        return refuse(error, "is neither yes nor no.");
    return g_string_assign(value, truth);
}

static bool read_currency(GString *value, GError **error)
{
    const char *code = money_find_code(value->str);

    if (code)
        g_string_assign(value, code);
    g_string_ascii_up(value);
    if (value->len != 3 || strspn(value->str, G_CSET_A_2_Z) != 3)
        return refuse(error, "is not a currency code, such as USD or EUR.");
    return true;
}

static bool read_first_url(GString *value)
{
    g_autofree char *url =
        text_find(value->str, "^(?:https?:)?//[^/\\s].*?(?=[,;| ]+(?:https?:)?//|\\s*[|!]\\s|$)");

    g_string_assign(value, url ?: "");
    if (*value->str == '/')
        g_string_prepend(value, "https:");
    for (char *at = value->str; *at && *at != ':'; at++)
        *at = g_ascii_tolower(*at);
    g_string_replace(value, " ", "%20", 0);
    return true;
}

static bool read_tracking(const struct cell_rules *rules, struct cell *cell, GError **error)
{
    if (!read_code(cell->value, true, error))
        return false;
    /* A program may send a code of capitals alone. In a sheet that is a word. */
    bool is_sent_code = !rules->is_csv && cell->value->len > strlen("TBC") &&
                        strspn(cell->value->str, G_CSET_A_2_Z) == cell->value->len;
    cell->is_remark = !is_sent_code && !is_tracking_number(cell->value->str);
    return !cell->is_remark || g_string_truncate(cell->value, 0);
}

static bool read_typed(enum cell_type type, const struct cell_rules *rules, struct cell *cell,
                       GError **error)
{
    switch (type) {
    case CELL_CODE:
    case CELL_SERIAL:
        return read_code(cell->value, type == CELL_SERIAL, error);
    case CELL_TRACKING:
        return read_tracking(rules, cell, error);
    case CELL_FIRST_URL:
        return read_first_url(cell->value);
    case CELL_FLAG_OR_NUMBER:
        if (g_ascii_isalpha(*cell->value->str) &&
            g_ascii_strcasecmp(cell->value->str, "not stocked"))
            return read_flag(cell->value, error);
        return read_number(type, rules, cell, error);
    case CELL_NUMBER:
    case CELL_AMOUNT:
        return read_number(type, rules, cell, error);
    case CELL_TIME:
        return read_time(rules, cell, error);
    case CELL_STATUS:
        return read_status(rules, cell, error);
    case CELL_FLAG:
        return read_flag(cell->value, error);
    case CELL_EMAIL:
        if (!email_is_address(cell->value->str))
            return refuse(error, "is not an e-mail address.");
        return true;
    case CELL_CURRENCY:
        return read_currency(cell->value, error);
    case CELL_URL:
        if (!is_web_address(cell->value->str))
            return refuse(error, "is not a link that starts with https:// or http://.");
        return true;
    default:
        return true;
    }
}

bool cell_read(enum cell_type type, const char *text, const struct cell_rules *rules,
               struct cell *cell, GError **error)
{
    bool is_long = type == CELL_TEXT || type == CELL_HTML || type == CELL_LINKED_HTML;
    bool is_prose = is_long || type == CELL_LINE;
    bool is_serial = type == CELL_SERIAL || type == CELL_TRACKING;
    bool is_code = type == CELL_CODE || is_serial;
    glong limit = is_long || type == CELL_FIRST_URL ? MAX_TEXT_CHARS
                  : type == CELL_CODE               ? MAX_CODE_CHARS
                                                    : MAX_LINE_CHARS;
    GString *value = g_string_assign(cell->value, text);

    cell->shown = NOTATION_PLAIN;
    cell->needs = NULL;
    cell->is_remark = false;
    if (rules->is_csv && !is_long && strchr(text, '\n') && strchr(text, '"'))
        return refuse(error, "runs on into the next rows. Is a quote left open?");
    if (type == CELL_HTML && rules->escapes_lines)
        g_string_replace(value, "\\n", "\n", 0);
    if (type == CELL_HTML)
        html_to_text(value);
    else if (type == CELL_LINKED_HTML)
        html_to_linked_text(value);
    else if (type == CELL_LINE)
        html_decode(value);
    if ((glong)value->len > limit && g_utf8_strlen(value->str, -1) > limit)
        return refuse(error, "is longer than %ld characters.", limit);
    normalise(value, is_prose);
    tidy(value, is_long || is_serial);

    bool may_be_absent = is_code || type == CELL_NUMBER || type == CELL_TIME ||
                         type == CELL_EMAIL || type == CELL_URL || type == CELL_FLAG_OR_NUMBER;
    if (may_be_absent && is_placeholder(value->str))
        g_string_truncate(value, 0);
    return !value->len || read_typed(type, rules, cell, error);
}
