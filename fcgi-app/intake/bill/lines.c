#include "intake/bill/lines.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "text/money.h"
#include "text/number.h"
#include "text/words.h"

#define MAX_LINE_CELLS 48
#define MAX_LINE_CHARS 400 /* of the text kept, which patterns search in quadratic time */
#define MAX_SPACED 4       /* figures in a line whose thousands may follow a space */

bool cell_is(const Cell *cell, const char *words)
{
    return words_find(words, cell->word);
}

bool line_has_money(const Line *line)
{
    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++)
        if (cell->has_cents && !cell->is_percent && !cell->is_code)
            return true;
    return false;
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
    {"−|–|—", "-"},
    {"\\.{3,}|_{3,}|…|\\*\\*", " "},
    {"(?<=\\d)(?:/[-=]|,-+(?!\\d))", ""},
    /* A scanner reads specks as quotation marks. */
    {"(?<!\\S)[‘’“”«»°~_]+|[«»]|(?<=\\d[.,]\\d\\d)[‘’“”°:!_]", " "},
    /* What a scanner does to a decimal point. */
    {"(?<=\\d)[oO](?=[.,] ?[\\doO]{2}\\b)", "0"},
    {"(?<=  |\\S |RM|\\$)(-?\\d+)(?:\\. | \\.| ,| \\. |\\.,|,\\.)(\\d\\d)\\b(?![.,]\\d)",
     "\\1.\\2"},
    {"(?<=\\d[.,])[oO](?=[\\doO]\\b)|(?<=\\d[.,][\\doO])[oO]\\b", "0"},
    {"(?<=\\d) ?[xX*] "
     "?(?=\\d+[.,]\\d|\\p{Sc})|(?:\\p{Sc}[\\d.,]+|[.,]\\d\\d|\\d\\p{Sc})\\K[xX*](?=\\d)|"
     "×| \\* ",
     " x "},
    {"(?<!\\S)(\\d+)[xX](?= |$|\\d+ *=)", "\\1 x "},
    {"(?<= )\\(?x(\\d+)\\)?(?=[ ,]|$)", "x \\1"},
    {"[@=]", " \\0 "},
    {"(?<=\\d[.,]\\d\\d)(?=[[:alpha:]*#/])|(?<=[[:alpha:]]{4}|[):])(?=\\d+[.,]\\d\\d(?: |$))", " "},
    {":(?!\\d\\d\\b(?![.,]))|(?<=[[:alpha:]]):", " "},
    {"(?<=\\d) (?=%)", ""},
};

static char *space_out(const char *text)
{
    char *spaced = g_strdup(text);

    for (size_t i = 0; i < G_N_ELEMENTS(spacings); i++)
        spaced = text_rewrite(spaced, spacings[i][0], spacings[i][1]);
    return spaced;
}

/* "RM4.90" and "Rs250" are money, but "RS232" is a name. */
static size_t leading_sign(const char *text)
{
    size_t length = money_sign_length(text);
    bool may_be_name = length == 2 && g_ascii_isupper(text[1]) && !strpbrk(text, ".,");

    return may_be_name ? 0 : length;
}

/* Reads "-$1,200.50", "(5.00)" or "20%". Gives the unit that is glued on, "", or NULL for a word.
 */
static const char *read_figure(const char *text, char decimal, Cell *cell)
{
    const char *sign = text + strspn(text, "(-"), *after_sign = sign + leading_sign(sign);
    const char *digits = after_sign + (*after_sign == '-');
    struct number number = number_read(digits, decimal);
    const char *end = digits + number.length, *rest = end + money_sign_length(end);
    g_autofree char *suffix = g_utf8_strdown(rest, -1);
    bool has_unit = unit_of(g_strchomp(g_strdelimit(suffix, ".,", ' '))) && sign == text;

    if (number.length == 0 || number.length > 20 || (!has_unit && rest[strspn(rest, ".,)%-*")]))
        return NULL;
    cell->is_figure = true;
    cell->value = number.value;
    cell->has_sign = after_sign > sign || rest > end;
    cell->has_cents = number.decimals >= 2 || cell->has_sign;
    cell->is_percent = strchr(rest, '%');
    cell->is_code = number.value >= 1e10 ||
                    (!cell->has_cents && strspn(digits, "0123456789") >= 7) ||
                    (*digits == '0' && strspn(digits, "0123456789") > 2);
    if (strchr(text, '-') || (cell->has_cents && *text == '(' && strchr(rest, ')')))
        cell->value = -cell->value;
    return has_unit ? rest : "";
}

static void cell_clear(void *data)
{
    Cell *cell = data;

    g_free(cell->text);
    g_free(cell->word);
}

static void line_clear(void *data)
{
    Line *line = data;

    g_free(line->text);
    g_array_unref(line->cells);
}

static void add_cell(Line *line, Cell cell, const char *text, size_t length)
{
    const char *marks = ".,()[]\"'*/", *start = text + MIN(strspn(text, marks), length);
    const char *end = text + length;

    while (end > start && strchr(marks, end[-1]))
        end--;
    cell.text = g_strndup(text, length);
    /* A capital X multiplies after a figure or its unit, but after a word it ends a name. */
    const Cell *last = line->cells->len ? line_end(line) - 1 : NULL;
    bool ends_name = length == 1 && *text == 'X' && last && !last->is_figure && !last->unit;

    cell.word = ends_name ? g_strdup("X") : g_utf8_strdown(start, end - start);
    cell.unit = unit_of(cell.word);
    cell.column = line->bars;
    g_array_append_val(line->cells, cell);
}

/* Spacing out has moved the cells, so each is looked for again in the line as it was printed. */
static void place_cells(Line *line, const char *printed)
{
    const char *at = printed;
    int column = -1;

    for (Cell *cell = cell_at(line, 0); cell < line_end(line); cell++) {
        const char *next = at + strspn(at, " \t|"), *found = strstr(next, cell->text);
        size_t length = strlen(cell->text);

        if (!found || found - next > 4)
            length = strcspn(found = next, " \t|");
        cell->opens_field = cell->column > column || next - at > 1;
        cell->left = (int)g_utf8_strlen(printed, found - printed);
        cell->right = cell->left + (int)g_utf8_strlen(found, (gssize)length);
        column = cell->column;
        at = found + length;
    }
}

/* A currency that stands alone goes with the next figure, unless the line puts them after. */
static void attach_signs(Line *line)
{
    const Cell *last = line_end(line) - 1;
    bool signs_trail = !last->is_figure && !last->text[money_sign_length(last->text)];

    for (size_t i = 0; i < line->cells->len; i++) {
        Cell *sign = cell_at(line, i);
        Cell *before = i > 0 && sign[-1].is_figure && !sign->opens_field ? sign - 1 : NULL;
        Cell *after = sign + 1 < line_end(line) && sign[1].is_figure ? sign + 1 : NULL;
        Cell *figure = before && (signs_trail || (after && after->opens_field && before->has_cents))
                           ? before
                           : after ?: before;

        if (sign->is_figure || sign->text[money_sign_length(sign->text)] || !figure)
            continue;
        figure->has_sign = figure->has_cents = true;
        figure->is_code = figure->value >= 1e10;
        figure->opens_field |= figure == after && sign->opens_field;
        g_array_remove_index(line->cells, i);
    }
}

/* The "1" of "1 900,00", which may as well be a quantity before a price of 900,00. */
static bool may_be_thousands(const Line *line, const Cell *cell)
{
    return cell + 1 < line_end(line) && cell->is_figure &&
           strlen(cell->word) <= 3u + cell->has_sign && cell->value == round(cell->value) &&
           cell[1].is_figure && !cell[1].opens_field && strspn(cell[1].text, "0123456789") == 3 &&
           strlen(cell[1].text) >= 6 && cell[1].value < 1000;
}

static double joined_value(const Cell *thousands)
{
    return thousands->value * 1000 + copysign(thousands[1].value, thousands->value);
}

/* Whether two neighbours multiply to the last, once the chosen ones of the `spots` are joined. */
static bool multiplies_joined(const Line *line, const Cell *const *spots, unsigned choice)
{
    double values[MAX_LINE_CELLS + 1];
    size_t count = 0, spot = 0;

    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++) {
        bool joins = cell == spots[spot] && choice >> spot++ & 1;

        if (cell->is_figure)
            values[count++] = joins ? joined_value(cell++) : cell->value;
    }
    for (size_t i = 0; i + 2 < count; i++)
        if (same_money(values[i] * values[i + 1], values[count - 1]))
            return true;
    return false;
}

/* Arithmetic decides. Failing that, a figure is joined if no quantity could stand where it does. */
static void join_thousands(Line *line, char decimal)
{
    const Cell *spots[MAX_SPACED + 1] = {0}, *first_figure = NULL;
    unsigned count = 0, usual = 0, choice = 0;

    for (const Cell *cell = cell_at(line, 0); cell < line_end(line) && count < MAX_SPACED; cell++) {
        first_figure = first_figure ?: cell->is_figure && !cell->is_percent ? cell : NULL;
        if (!may_be_thousands(line, cell))
            continue;

        bool is_last = cell + 2 == line_end(line),
             follows_figure = first_figure && cell > first_figure,
             follows_price = follows_figure && cell[-1].has_cents;

        if (decimal == ',' && (follows_price || (is_last && cell == first_figure) ||
                               (cell->opens_field && follows_figure)))
            usual |= 1u << count;
        spots[count++] = cell;
    }
    while (choice < 1u << count && !multiplies_joined(line, spots, choice ^ usual))
        choice++;
    choice = choice < 1u << count ? choice ^ usual : usual;
    while (count-- > 0) {
        Cell *cell = (Cell *)spots[count];

        if (!(choice >> count & 1))
            continue;
        cell->value = joined_value(cell);
        cell->right = cell[1].right;
        cell->has_cents = true;
        cell->has_sign |= cell[1].has_sign;
        g_array_remove_index(line->cells, cell + 1 - cell_at(line, 0));
    }
}

static bool is_bullet(const char *text)
{
    return g_strv_contains((const char *const[]){"-", "*", "•", "·", ">", NULL}, text);
}

static Line cut_line(const char *printed, const char *spaced, char decimal)
{
    g_auto(GStrv) pieces = g_strsplit(spaced, " ", -1);
    g_autofree char *cut = text_shorten(printed, MAX_LINE_CHARS);
    Line line = {g_strstrip(g_strdup(cut)), g_array_new(FALSE, FALSE, sizeof(Cell))};

    g_array_set_clear_func(line.cells, cell_clear);
    for (char **piece = pieces; *piece && line.cells->len < MAX_LINE_CELLS; piece++) {
        line.bars += g_str_equal(*piece, "|");
        if (!**piece || g_str_equal(*piece, "|") || (line.cells->len == 0 && is_bullet(*piece)))
            continue;

        Cell cell = {0};
        const char *unit = read_figure(*piece, decimal, &cell) ?: "";

        g_autofree char *lower = g_ascii_strdown(*piece, -1);

        /* A note may spell its quantity: "ten chargers at 21.50". */
        if (line.cells->len == 0 && number_of_word(lower) > 0)
            cell = (Cell){.is_figure = true, .value = number_of_word(lower)};
        add_cell(&line, cell, *piece, strlen(*piece) - strlen(unit));
        if (*unit)
            add_cell(&line, (Cell){.is_glued = true}, unit, strlen(unit));
    }
    if (line.cells->len > 0) {
        place_cells(&line, cut);
        attach_signs(&line);
        join_thousands(&line, decimal);
    }
    return line;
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

static bool is_ruled(const char *spaced)
{
    return *spaced && !spaced[strspn(spaced, " |-=_+*:.~")];
}

GArray *lines_split(const char *text)
{
    g_autofree char *plain = text_rewrite(narrow_forms(text), "\\r\\n?|\\f", "\n");
    g_autofree char *spaced = space_out(plain);
    char decimal = number_usual_mark(spaced);

    g_auto(GStrv) printed = g_strsplit(plain, "\n", -1);
    g_auto(GStrv) texts = g_strsplit(spaced, "\n", -1);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    bool follows_blank = false;

    g_array_set_clear_func(lines, line_clear);
    for (size_t i = 0; texts[i] && printed[i]; i++) {
        Line line = cut_line(printed[i], is_ruled(texts[i]) ? "" : texts[i], decimal);

        line.follows_blank = follows_blank;
        follows_blank = line.cells->len == 0;
        if (follows_blank)
            line_clear(&line);
        else
            g_array_append_val(lines, line);
    }
    return lines;
}
