#include "intake/bill/header.h"

#include <string.h>

#include "text/wordlist.h"

#define MAX_NAME_WORDS 3
#define MAX_WORDS 64
#define LEEWAY 3 /* characters by which a figure may miss its column's name */

static const char *const groups[] = {
    "other",    "other count", "free",     "delivered", "ordered", "pack", "code", "cases",
    "quantity", "index",       "discount", "tax",       "amount",  "rate", "item", "unit",
};

struct word {
    char text[40];
    const Cell *cell;
    bool opens_field;
};

static int split_words(const Line *line, struct word *words)
{
    int count = 0;

    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++) {
        g_auto(GStrv) pieces = g_strsplit_set(cell->word, "./-_()%&\"", -1);
        bool opens_field = cell->opens_field;

        for (char **piece = pieces; *piece && count < MAX_WORDS; piece++) {
            if (!**piece)
                continue;
            words[count] = (struct word){.cell = cell, .opens_field = opens_field};
            g_strlcpy(words[count++].text, *piece, sizeof words->text);
            opens_field = false;
        }
    }
    return count;
}

/* The longest name that starts at the first of the words and stays in its field. */
static enum column_kind read_name(const struct word *words, int most, int *length)
{
    g_autoptr(GString) name = g_string_new(NULL);
    enum column_kind found = COLUMN_UNKNOWN;

    *length = 1;
    for (int i = 0; i < MIN(most, MAX_NAME_WORDS) && (i == 0 || !words[i].opens_field); i++) {
        g_string_append_printf(name, "%s%s", i ? " " : "", words[i].text);

        const char *group = wordlist_group_of("bill-columns", name->str);

        for (enum column_kind kind = 0; group && kind < COLUMN_UNKNOWN; kind++)
            if (g_str_equal(group, groups[kind])) {
                found = kind;
                *length = i + 1;
            }
    }
    if (found == COLUMN_UNKNOWN && wordlist_has("bill-columns", "qualifier", words->text))
        *length = MIN(most, 2);
    return found;
}

static void merge(struct column *column, struct column other)
{
    column->kind = MIN(column->kind, other.kind);
    column->left = MIN(column->left, other.left);
    column->right = MAX(column->right, other.right);
}

/* Gives how many of the line's words are in no known name. */
static int read_columns(const Line *line, struct header *header)
{
    struct word words[MAX_WORDS];
    int count = split_words(line, words), unknown = 0;

    bool is_narrow = true;

    for (int i = 1; i < count; i++)
        is_narrow &= !words[i].opens_field;
    *header = (struct header){.bars = line->bars};
    for (int i = 0, length; i < count && header->count < MAX_COLUMNS; i += length) {
        enum column_kind kind = read_name(words + i, count - i, &length);
        struct column column = {kind, words[i].cell->left, words[i + length - 1].cell->right,
                                words[i].cell->column};
        struct column *last = header->count ? &header->columns[header->count - 1] : NULL;

        unknown += kind == COLUMN_UNKNOWN && strlen(words[i].text) > 3;
        /* One space may part two columns, but not where there are bars, and not from "(RM)". */
        if (last && !words[i].opens_field &&
            (line->bars > 0 || words[i].cell == words[i - 1].cell ||
             (kind == COLUMN_UNKNOWN && (!is_narrow || last->kind == COLUMN_UNKNOWN ||
                                         last->kind == COLUMN_ITEM || strlen(words[i].text) <= 3))))
            merge(last, column);
        else
            header->columns[header->count++] = column;
    }
    return unknown;
}

bool header_has(const struct header *header, enum column_kind kind)
{
    for (int i = 0; i < header->count; i++)
        if (header->columns[i].kind == kind)
            return true;
    return false;
}

enum column_kind header_quantity(const struct header *header)
{
    static const enum column_kind kinds[] = {COLUMN_DELIVERED, COLUMN_QUANTITY, COLUMN_CASES,
                                             COLUMN_ORDERED};

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (header_has(header, kinds[i]))
            return kinds[i];
    return COLUMN_QUANTITY;
}

static bool has_figures(const Line *line)
{
    for (const Cell *cell = cell_at(line, 0); cell < line_end(line); cell++)
        if (cell->is_figure && !cell->is_percent)
            return true;
    return false;
}

/* Among known columns, the one unknown name must be that of the goods. */
static bool guess_item_column(struct header *header)
{
    struct column *unknown = NULL;
    int count = 0;

    for (struct column *column = header->columns; column < header->columns + header->count;
         column++)
        if (column->kind == COLUMN_UNKNOWN) {
            unknown = column;
            count++;
        }
    if (count != 1 || header->count < 3 - (header->bars > 0) || header_has(header, COLUMN_ITEM) ||
        !header_has(header, header_quantity(header)))
        return false;
    unknown->kind = COLUMN_ITEM;
    return true;
}

bool header_read(const Line *line, struct header *header)
{
    if (has_figures(line))
        return false;

    int unknown = read_columns(line, header);
    unknown -= guess_item_column(header);

    bool counts = header_has(header, header_quantity(header));
    bool names = header_has(header, COLUMN_ITEM) || (counts && header_has(header, COLUMN_CODE));
    int main_columns =
        counts + names + header_has(header, COLUMN_RATE) + header_has(header, COLUMN_AMOUNT);

    /* "Total price" and "Goods received in good order" are no headers. */
    if (main_columns == 2 && (unknown > (line->bars ? 3 : 1) || (!names && !counts) ||
                              header->columns[0].kind == COLUMN_AMOUNT))
        return false;
    if (main_columns == 2 && header_quantity(header) != COLUMN_QUANTITY && line->cells->len > 3 &&
        !(line_end(line) - 1)->opens_field && !header_has(header, COLUMN_ORDERED))
        return false;
    return main_columns >= 2 && unknown <= header->count;
}

static int overlap(const struct column *column, int left, int right)
{
    return MIN(column->right, right) - MAX(column->left, left);
}

static int nearest_column(const struct header *header, int left, int right)
{
    int best = 0;

    for (int i = 1; i < header->count; i++)
        if (overlap(&header->columns[i], left, right) >
            overlap(&header->columns[best], left, right))
            best = i;
    return best;
}

bool header_extend(struct header *header, const Line *line)
{
    struct header more;

    if (has_figures(line) || line->bars > 0 || read_columns(line, &more) > 0 || more.count == 0 ||
        (more.count == 1 && more.columns[0].left <= header->columns[0].right))
        return false;
    for (const struct column *column = more.columns; column < more.columns + more.count; column++) {
        struct column *near = &header->columns[nearest_column(header, column->left, column->right)];

        if (overlap(near, column->left, column->right) > 0) {
            merge(near, *column);
        } else if (column->kind != COLUMN_UNKNOWN && header->count < MAX_COLUMNS) {
            near += near->left < column->left;
            memmove(near + 1, near, (header->columns + header->count++ - near) * sizeof *near);
            *near = *column;
        }
    }
    return true;
}

const struct column *header_column_of(const struct header *header, const Line *line,
                                      const Cell *cell)
{
    if (header->bars > 0) {
        for (int i = 0; i < header->count && line->bars == header->bars; i++)
            if (header->columns[i].bars == cell->column)
                return &header->columns[i];
        return NULL;
    }
    if (!header->is_aligned)
        return NULL;

    /* A description runs on under the blank after its column's name. */
    const Cell *first = cell;

    while (!first->opens_field && first > cell_at(line, 0))
        first--;

    const struct column *near = &header->columns[nearest_column(header, cell->left, cell->right)];
    const struct column *start =
        &header->columns[nearest_column(header, first->left, first->right)];
    int shared = overlap(near, cell->left, cell->right);

    if (start->kind == COLUMN_ITEM && !first->is_figure && shared <= 0)
        return start;
    return shared >= -LEEWAY ? near : NULL;
}
