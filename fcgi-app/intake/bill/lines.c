#include "intake/bill/lines.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "intake/bill/csv.h"
#include "intake/bill/labels.h"

#define DIGITS "0123456789"
#define MAX_LINE_CELLS 48
#define MAX_LINE_CHARS 400 /* of the text kept, which patterns search in quadratic time */
#define SPACED_THOUSANDS                                                                           \
    "(?:,\\d\\d +|^[^\\d\\n]*)\\d{1,3}\\K (?=\\d{3},\\d\\d *$)|"                                   \
    "(?<=\\d)  +\\d{1,3}\\K (?=\\d{3},\\d\\d  +\\d)"
#define CURRENCY "(?:US\\$|[$€£₹¥]|RM|Rs\\.?|USD|EUR|GBP|INR|MYR|CHF)"

bool is_listed(const char *word, const char *list)
{
    g_autofree char *lower = g_utf8_strdown(word, -1);
    g_autofree char *entry = g_strconcat("|", lower, "|", NULL);

    return strstr(list, entry);
}

bool same_money(double a, double b)
{
    return fabs(a - b) < 0.0151;
}

/* Each is a pattern and its replacement. Together they put a space around every figure. */
static const char *const spacings[][2] = {
    {"(?<=\\d)[\\x{a0}\\x{202f}\\x{2009}'’](?=\\d{3}\\b)", ""},
    {"[\\x{a0}\\x{2000}-\\x{200b}\\x{202f}\\x{feff}]", " "},
    {"[\\t;│|]", " | "},
    {"−|–", "-"},
    {"\\.{3,}|_{3,}|…", " "},
    {"(?<=\\d)/[-=]", ""},
    /* What a scanner does to a decimal point. */
    {"(?<=\\d)[oO](?=[.,] ?[\\doO]{2}\\b)", "0"},
    {"(?<=\\S |RM|\\$)(\\d+)(?:\\. | \\.| ,| \\. |\\.,|,\\.)(\\d\\d)\\b(?![.,]\\d)", "\\1.\\2"},
    {"(?<=\\d[.,])[oO](?=[\\doO]\\b)|(?<=\\d[.,][\\doO])[oO]\\b", "0"},
    {"(?<![[:alpha:]])(-?)" CURRENCY " ?(-?)(?=\\d)", " ¤ \\1\\2"},
    {"(?<=\\d) ?" CURRENCY "(?![[:alpha:]]| ?\\d)", " "},
    {"(?<=\\d) ?[xX×*] ?(?=\\d+[.,]\\d)|×| \\* |@", " x "},
    {"(?<!\\S)(\\d+)[xX](?= |\\d+ *=)", "\\1 x "},
    {"(?<= )x(?=\\d+(?: |$))", "x "},
    {"(?<=\\d[.,]\\d\\d)(?=[[:alpha:]*#])|(?<=[[:alpha:]):])(?=\\d+[.,]\\d\\d(?: |$))", " "},
    {"(?i)(?<=\\d)(?=(?:pcs?|nos|ea|units?|pkts?)\\b)|=|:(?!\\d\\d\\b(?![.,]))", " "},
    {"(?<=\\d) (?=%)", ""},
};

/* Takes over the text. */
static char *space_out(char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spacings); i++)
        text = text_rewrite(text, spacings[i][0], spacings[i][1]);
    return text;
}

/* Whichever mark more often stands before exactly two digits. It settles what 1.010 means. */
static char decimal_mark(const char *text)
{
    int lead = 0;

    for (const char *at = text + !!*text; *at; at++)
        if ((*at == '.' || *at == ',') && g_ascii_isdigit(at[-1]) && strspn(at + 1, DIGITS) == 2 &&
            !(at[3] && strchr(".,", at[3]) && g_ascii_isdigit(at[4])))
            lead += *at == ',' ? 1 : -1;
    return lead > 0 ? ',' : '.';
}

/* Groups of three, or India's groups of two before the last, under one and the same mark. */
static bool is_grouped(const char *digits, const char *end)
{
    const char *at = digits + strspn(digits, DIGITS);
    char mark = *at;

    if (at < end && (at - digits > 3 || *digits == '0'))
        return false;
    while (at < end) {
        size_t length = strspn(at + 1, DIGITS);

        if (*at != mark || (length != 3 && (length != 2 || at + 3 == end)))
            return false;
        at += 1 + length;
    }
    return true;
}

static bool read_figure(const char *text, char decimal, Cell *cell)
{
    const char *digits = text + strspn(text, "(-"), *end = digits + strspn(digits, DIGITS ".,");
    const char *point = end;

    while (end > digits && !g_ascii_isdigit(end[-1]))
        point = --end;
    if (end == digits || end - digits > 20 || strspn(end, ".,)%-*") != strlen(end))
        return false;
    while (point > digits && g_ascii_isdigit(point[-1]))
        point--;
    point = point > digits ? point - 1 : end;
    if (end - point == 4 && is_grouped(digits, end) &&
        (*point != decimal || strchr(digits, *point) < point))
        point = end;
    if (!is_grouped(digits, point))
        return false;

    g_autoptr(GString) plain = g_string_new(NULL);

    for (const char *at = digits; at < end; at++)
        if (at == point || g_ascii_isdigit(*at))
            g_string_append_c(plain, at == point ? '.' : *at);
    cell->value = g_ascii_strtod(plain->str, NULL);
    cell->has_cents = end - point > 2;
    cell->is_percent = strchr(end, '%');
    cell->is_code = cell->value >= 1e10 || (point == end && strspn(digits, DIGITS) >= 7) ||
                    (digits[0] == '0' && strspn(digits, DIGITS) > 2);
    if (strchr(text, '-') || (cell->has_cents && *text == '(' && strchr(end, ')')))
        cell->value = -cell->value;
    return true;
}

static void cell_clear(void *cell)
{
    g_free(((Cell *)cell)->text);
}

static void line_clear(void *data)
{
    Line *line = data;

    g_free(line->text);
    g_array_unref(line->cells);
}

static Line cut_line(const char *original, const char *text, char decimal)
{
    g_auto(GStrv) pieces = g_strsplit(text, " ", -1);
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    bool is_money = false, opens_column = false;
    int bars = 0;

    g_array_set_clear_func(cells, cell_clear);
    for (char **piece = pieces; *piece && cells->len < MAX_LINE_CELLS; piece++) {
        is_money |= g_str_equal(*piece, "¤");
        opens_column |= g_str_equal(*piece, "|");
        bars += g_str_equal(*piece, "|");
        if (!**piece || g_str_equal(*piece, "¤") || g_str_equal(*piece, "|"))
            continue;

        Cell cell = {.text = g_strdup(*piece), .opens_column = opens_column, .column = bars};

        cell.is_figure = read_figure(*piece, decimal, &cell);
        cell.has_cents |= cell.is_figure && is_money;
        cell.after_times = cells->len > 0 && !opens_column &&
                           is_listed(g_array_index(cells, Cell, cells->len - 1).text, "|x|at|");
        g_array_append_val(cells, cell);
        is_money = opens_column = false;
    }
    return (Line){text_shorten(original, MAX_LINE_CHARS), cells, bars};
}

/* Full-width digits and letters become ASCII. NFKC would also turn "m²" into "m2". */
static char *narrow_forms(const char *text)
{
    GString *narrow = g_string_new(NULL);

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        g_string_append_unichar(narrow, c == 0x3000                ? ' '
                                        : c > 0xff00 && c < 0xff5f ? c - 0xfee0
                                                                   : c);
    }
    return g_string_free(narrow, FALSE);
}

GArray *lines_split(const char *text)
{
    g_autofree char *plain = text_rewrite(g_strdup(text), "\\r\\n?|\\f", "\n");
    g_autofree char *narrow = narrow_forms(plain);
    g_autofree char *spaced = space_out(csv_with_bars(narrow) ?: g_strdup(narrow));
    char decimal = decimal_mark(spaced);

    /* Where cents follow a comma, thousands may follow a space: "Total 2 518,00". */
    if (decimal == ',')
        spaced = text_rewrite(spaced, SPACED_THOUSANDS, "");

    g_auto(GStrv) originals = g_strsplit(plain, "\n", -1);
    g_auto(GStrv) texts = g_strsplit(spaced, "\n", -1);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));

    g_array_set_clear_func(lines, line_clear);
    for (size_t i = 0; texts[i] && originals[i]; i++) {
        Line line = cut_line(g_strstrip(originals[i]), texts[i], decimal);

        if (line.cells->len == 0) {
            line_clear(&line);
            continue;
        }
        label_line(&line);
        g_array_append_val(lines, line);
    }
    return lines;
}
