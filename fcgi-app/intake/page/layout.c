#include "intake/page/layout.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "text/blocks.h"

#define MARKER "^\\s*([-*–•·●▪◦\\p{Co}]|\\(?\\d{1,2}(\\.\\d+)*[.)]?|\\(?[a-z][.)])"
#define MAX_CELL_LINES 6
#define MAX_HEADING_BYTES 70

struct cell {
    GString *text;
    double left, right;
};

struct line {
    GArray *cells;
    double top, last_top, size; /* a table's row may take several lines */
    size_t bold_length;
};

struct layout_sheet {
    GPtrArray *lines;
    double margin; /* the furthest that a line reaches */
};

static void clear_cell(void *cell)
{
    g_string_free(((struct cell *)cell)->text, true);
}

static void free_line(void *line)
{
    g_array_unref(((struct line *)line)->cells);
    g_free(line);
}

Sheet *sheet_new(void)
{
    Sheet *sheet = g_new0(Sheet, 1);

    sheet->lines = g_ptr_array_new_with_free_func(free_line);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_ptr_array_unref(sheet->lines);
    g_free(sheet);
}

static struct line *line_at(const Sheet *sheet, guint index)
{
    return index < sheet->lines->len ? sheet->lines->pdata[index] : NULL;
}

static struct cell *cell_at(const struct line *line, guint index)
{
    return &g_array_index(line->cells, struct cell, index);
}

static struct cell *last_cell(const struct line *line)
{
    return cell_at(line, line->cells->len - 1);
}

static const char *text_of(const struct line *line)
{
    return cell_at(line, 0)->text->str;
}

static void extend(struct cell *cell, const char *gap, const char *text, double right)
{
    g_string_append(g_string_append(cell->text, gap), text);
    cell->right = MAX(cell->right, right);
}

/* A piece that is up and to the right starts a second cell: the lines beside it were the first. */
static struct line *rejoin_row(Sheet *sheet, const struct piece *piece)
{
    guint end = sheet->lines->len, first = end - 1;

    while (first > 0 && line_at(sheet, first - 1)->top > piece->top - piece->size &&
           line_at(sheet, first - 1)->cells->len == 1 && end - first <= MAX_CELL_LINES)
        first--;

    struct line *row = line_at(sheet, first);
    if (end - first > MAX_CELL_LINES || row->top > piece->top + piece->size * MAX_CELL_LINES)
        return NULL;
    for (guint i = first + 1; i < end; i++) {
        const struct line *line = line_at(sheet, i);
        extend(last_cell(row), " ", text_of(line), last_cell(line)->right);
        row->last_top = line->top;
    }
    g_ptr_array_set_size(sheet->lines, first + 1);
    return row;
}

static void add_run(Sheet *sheet, const struct piece *piece)
{
    struct line *line = line_at(sheet, sheet->lines->len - 1);
    struct cell *cell = line ? last_cell(line) : NULL;
    double right = piece->left + piece->width, slack = piece->size / 2;
    bool is_level = line && fabs(piece->top - line->last_top) < slack &&
                    piece->left > cell->right - piece->size;

    sheet->margin = MAX(sheet->margin, right);
    if (is_level && (piece->left - cell->right < piece->size * 0.8 ||
                     (line->cells->len == 1 && text_matches(cell->text->str, MARKER "$")))) {
        bool is_bold_so_far = line->cells->len == 1 && line->bold_length == cell->text->len;
        extend(cell, piece->left - cell->right > piece->size / 8 ? " " : "", piece->text, right);
        if (is_bold_so_far && piece->bold_length)
            line->bold_length = cell->text->len - strlen(piece->text) + piece->bold_length;
        return;
    }
    /* The next line of the row's last cell. */
    if (line && line->cells->len > 1 && piece->top > line->top + slack &&
        piece->top < line->last_top + piece->size * 1.6 && piece->left > cell[-1].right &&
        piece->left < cell->right) {
        extend(cell, " ", piece->text, right);
        line->last_top = MAX(line->last_top, piece->top);
        return;
    }

    bool is_beside = line && piece->left > cell->right && piece->top < line->last_top + slack;
    if (!is_beside ||
        !(line = is_level || line->cells->len > 1 ? line : rejoin_row(sheet, piece))) {
        line = g_new(struct line, 1);
        *line = (struct line){g_array_new(false, false, sizeof(struct cell)), piece->top,
                              piece->top, piece->size, piece->bold_length};
        g_array_set_clear_func(line->cells, clear_cell);
        g_ptr_array_add(sheet->lines, line);
    }
    struct cell added = {g_string_new(piece->text), piece->left, right};
    g_array_append_val(line->cells, added);
}

/* Typists put two spaces after a sentence, and more than one between columns. */
static const char *end_of_run(const char *text)
{
    for (; *text && *text != '\t' && !g_str_has_prefix(text, " | "); text++) {
        if (g_str_has_prefix(text, "   ") ||
            (g_str_has_prefix(text, "  ") && !strchr(".,:?!", text[-1])))
            break;
    }
    return text;
}

void sheet_add(Sheet *sheet, const struct piece *piece)
{
    double pitch = piece->width / MAX(g_utf8_strlen(piece->text, -1), 1);
    struct piece run = *piece;
    const char *done = piece->text;

    for (const char *at = done; *(at += strspn(at, " \t|")); at = done) {
        const char *end = end_of_run(at);
        g_autofree char *text = g_strchomp(g_strndup(at, end - at));
        size_t start = at - piece->text;

        run.text = text;
        run.left += pitch * g_utf8_strlen(done, at - done);
        if (done > piece->text)
            run.left =
                MAX(run.left, last_cell(line_at(sheet, sheet->lines->len - 1))->right + run.size);
        run.width = pitch * g_utf8_strlen(text, -1);
        run.bold_length = MIN(piece->bold_length - MIN(piece->bold_length, start), strlen(text));
        add_run(sheet, &run);
        run.left += run.width;
        done = end;
    }
}

/* The size in which most of the text is set. */
static double body_size(const Sheet *sheet)
{
    size_t bytes[256] = {0};
    int best = 0;

    for (guint i = 0; i < sheet->lines->len; i++) {
        int size = CLAMP(line_at(sheet, i)->size, 0, 255);
        bytes[size] += strlen(text_of(line_at(sheet, i)));
        best = bytes[size] > bytes[best] ? size : best;
    }
    return best;
}

static void append_escaped(GString *html, const char *text, size_t length)
{
    g_autofree char *escaped = g_markup_escape_text(text, length);
    g_string_append(html, escaped);
}

static void append_line(GString *html, const struct line *line)
{
    const char *text = text_of(line);
    bool has_icon = g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_PRIVATE_USE;

    g_string_append(html, has_icon ? "• <b>" : "<b>");
    append_escaped(html, text, line->bold_length);
    g_string_append(html, "</b>");
    append_escaped(html, text + line->bold_length, strlen(text) - line->bold_length);
    for (guint i = 1; i < line->cells->len; i++) {
        g_string_append_c(html, ' ');
        append_escaped(html, cell_at(line, i)->text->str, cell_at(line, i)->text->len);
    }
}

static bool is_rule(const struct line *line)
{
    return line && !text_count_letters(text_of(line)) && strlen(text_of(line)) > 2;
}

static bool is_row(const struct line *line)
{
    return line && line->cells->len > 1;
}

/* A row with fewer cells than the widest has each under the column that it is nearest to. */
static void append_row(GString *html, const struct line *row, const struct line *widest)
{
    guint column = 0;

    g_string_append(html, "<tr>");
    for (guint i = 0; i < row->cells->len; i++, column++) {
        const struct cell *cell = cell_at(row, i);
        for (; widest->cells->len - column > row->cells->len - i &&
               cell->left >= cell_at(widest, column)->right;
             column++)
            g_string_append(html, "<td>");
        g_string_append(html, row->bold_length ? "<td><b>" : "<td>");
        append_escaped(html, cell->text->str, cell->text->len);
        g_string_append(html, row->bold_length ? "</b></td>" : "</td>");
    }
}

/* Each of these writes what starts at `first`, and returns the index of the line after it. */

static guint append_table(GString *html, const Sheet *sheet, guint first)
{
    const struct line *widest = line_at(sheet, first);
    guint end = first;

    for (const struct line *row; is_row(row = line_at(sheet, end)) || is_rule(row); end++)
        widest = !is_rule(row) && row->cells->len > widest->cells->len ? row : widest;
    g_string_append(html, "<table>");
    for (guint i = first; i < end; i++) {
        if (!is_rule(line_at(sheet, i)))
            append_row(html, line_at(sheet, i), widest);
    }
    g_string_append(html, "</table>");
    return end;
}

static bool is_close(const struct line *line, const struct line *next)
{
    return next && next->size == line->size && next->top > line->last_top &&
           next->top - line->last_top < line->size * 1.65;
}

static bool ends_sentence(const struct line *line)
{
    const GString *text = last_cell(line)->text;
    return strchr(".!?:", text->str[text->len - 1]);
}

/* Whether the next line goes on where this one was wrapped. */
static bool is_wrapped(const Sheet *sheet, const struct line *line, const struct line *next)
{
    if (!next || next->size != line->size || is_row(next) ||
        text_matches(text_of(next), MARKER " "))
        return false;
    if (!ends_sentence(line) && g_unichar_islower(g_utf8_get_char(text_of(next))))
        return true;

    double word = (strcspn(text_of(next), " ") + 1) * line->size * 0.6;
    return is_close(line, next) && last_cell(line)->right + word > sheet->margin * 0.9 &&
           !(ends_sentence(line) && last_cell(line)->right > line->size * 80) &&
           (line->bold_length == strlen(text_of(line))) == (next->bold_length > 0);
}

static guint append_heading(GString *html, const Sheet *sheet, guint first, int level)
{
    guint end = first;

    g_string_append_printf(html, "<h%d>", level);
    do {
        const char *text = text_of(line_at(sheet, end));
        text += strspn(text, "# ");
        append_escaped(g_string_append_c(html, ' '), text, strlen(text));
    } while (is_close(line_at(sheet, first), line_at(sheet, ++end)) && end == first + 1 &&
             last_cell(line_at(sheet, first))->right > sheet->margin * 0.7 &&
             !is_rule(line_at(sheet, end)) && level < 6);
    g_string_append_printf(html, "</h%d>", level);
    return end;
}

static guint append_paragraph(GString *html, const Sheet *sheet, guint index)
{
    g_string_append(html, "<p>");
    for (const struct line *line, *next;; index++) {
        line = line_at(sheet, index);
        next = line_at(sheet, index + 1);
        append_line(html, line);
        if (is_wrapped(sheet, line, next))
            g_string_append(html, g_str_has_suffix(html->str, "-") ? "" : " ");
        else if (is_close(line, next) && !ends_sentence(line) && !is_row(next) &&
                 !text_matches(text_of(next), MARKER " "))
            g_string_append(html, "<br>");
        else
            break;
    }
    g_string_append(html, "</p>");
    return index + 1;
}

/* In type of one size a heading is short, is no sentence, and stands apart or above prose. */
static int plain_heading_level(const Sheet *sheet, guint index)
{
    const struct line *line = line_at(sheet, index), *next = line_at(sheet, index + 1);
    const char *text = text_of(line);
    int hashes = strspn(text, "#");

    if (hashes && text[hashes] == ' ')
        return MIN(hashes, 6);
    if (!next || is_row(line) || strlen(text) > MAX_HEADING_BYTES ||
        is_wrapped(sheet, line, next) ||
        !text_matches(text, "^([\\d.]+ )?(?-i)\\p{Lu}[^:.!?]*[^.,;!?]$"))
        return 0;
    if (is_rule(next) && is_close(line, next))
        return index ? 4 + (*text_of(next) == '-') : 1;
    if (text_matches(text, "\\pL.*\\d") && index > 0)
        return 0;
    if (is_close(line, next) && !is_row(next) && strlen(text_of(next)) < 40 &&
        !ends_sentence(next) && !text_matches(text_of(next), MARKER " |:"))
        return 0;
    if (g_str_has_suffix(text, ":") && text_matches(text, "^(\\S+ ){4}"))
        return 0;
    return !index ? 1 : text_matches(text, "(?-i)\\p{Ll}") ? 6 : 5;
}

char *sheet_to_html(const Sheet *sheet)
{
    GString *html = g_string_new("<main>");
    double body = body_size(sheet);

    for (guint i = 0; i < sheet->lines->len;) {
        const struct line *line = line_at(sheet, i), *next = line_at(sheet, i + 1);
        double scale = line->size / MAX(body, 1);
        int level = scale < 1.1 || is_row(line) ? 0
                    : !i                        ? 1
                    : scale > 1.45              ? 2
                    : scale > 1.2               ? 3
                                                : 4;

        if (is_rule(line))
            i++;
        else if (is_row(line) && (is_row(next) || (is_rule(next) && is_row(line_at(sheet, i + 2)))))
            i = append_table(html, sheet, i);
        else if (level || (level = plain_heading_level(sheet, i)))
            i = append_heading(html, sheet, i, level);
        else
            i = append_paragraph(html, sheet, i);
    }
    return g_string_free(html, false);
}

char *plain_text_to_html(const char *text)
{
    g_autoptr(Sheet) sheet = sheet_new();
    g_autoptr(GString) plain = g_string_new(text);

    g_string_replace(plain, "\r\n", "\n", 0);
    g_auto(GStrv) lines = g_strsplit_set(plain->str, "\r\n\f", -1);

    /* A letter is half as wide as it is high, and nobody wraps text at under 60 letters. */
    sheet->margin = 60 * 5;
    for (int i = 0; lines[i]; i++) {
        glong letters = g_utf8_strlen(lines[i], -1);
        sheet_add(sheet, &(struct piece){lines[i], 0, letters * 5.0, i * 12.0, 10});
    }
    return sheet_to_html(sheet);
}
