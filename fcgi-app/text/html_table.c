#include "text/html_table.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COLUMNS 64
#define MAX_HEADER_CHARS 80
/* A spanning cell is repeated, so a small table could otherwise give a vast text. */
#define MAX_CELL_LETTERS 1000

struct grid_row {
    const xmlNode *cells[MAX_COLUMNS]; /* a cell that spans is in each place that it covers */
    bool is_in_head;
};

struct table {
    GArray *rows;
    int width;
    GString *headers[MAX_COLUMNS];
    GArray *blocks;
};

static struct grid_row *row_at(const struct table *table, guint index)
{
    return &g_array_index(table->rows, struct grid_row, index);
}

static int span(const xmlNode *cell, const char *name, int most)
{
    long count = strtol(html_attribute(cell, name), NULL, 10);
    return CLAMP(count, 1, most);
}

static bool place_cells(struct table *table, const xmlNode *tr, guint index)
{
    int column = 0;

    for (const xmlNode *cell = tr->children; cell; cell = cell->next) {
        if (!html_is(cell, " td th "))
            continue;
        while (column < MAX_COLUMNS && row_at(table, index)->cells[column])
            column++;
        if (column == MAX_COLUMNS || html_count_letters(cell, MAX_CELL_LETTERS) >= MAX_CELL_LETTERS)
            return false;

        int end = column + span(cell, "colspan", MAX_COLUMNS - column);
        for (int down = span(cell, "rowspan", table->rows->len - index); down--;) {
            for (int across = column; across < end; across++)
                row_at(table, index + down)->cells[across] = cell;
        }
        table->width = MAX(table->width, column + 1);
    }
    return true;
}

static bool lay_out(struct table *table, const xmlNode *element)
{
    g_autoptr(GPtrArray) trs = g_ptr_array_new();

    for (xmlNode *node = element->children; node; node = html_next(node, element, true)) {
        if (html_is(node, " table ") ||
            (html_is(node, " h1 h2 ") && !html_is(node->parent, " th caption ")))
            return false;
        if (html_is(node, " tr "))
            g_ptr_array_add(trs, node);
    }
    g_array_set_size(table->rows, trs->len);
    for (guint i = 0; i < trs->len; i++) {
        const xmlNode *tr = trs->pdata[i];
        row_at(table, i)->is_in_head = html_is(tr->parent, " thead ");
        if (!place_cells(table, tr, i))
            return false;
    }
    return table->width > 1;
}

static bool is_header_cell(const xmlNode *cell)
{
    const xmlNode *bold = html_find(cell, " b strong h3 h4 h5 h6 ");

    return html_is(cell, " th ") ||
           html_count_letters(cell, G_MAXINT) == (bold ? html_count_letters(bold, G_MAXINT) : 0);
}

static bool is_banner(const struct table *table, const struct grid_row *row)
{
    return row->cells[0] && row->cells[0] == row->cells[table->width - 1];
}

static bool is_marked_header(const struct table *table, const struct grid_row *row)
{
    for (int i = 0; !row->is_in_head && i < table->width; i++) {
        if (row->cells[i] && !is_header_cell(row->cells[i]))
            return false;
    }
    return true;
}

/* How many cells of a row start with a figure or a price; -1 if one is too long for a header. */
static int count_figures(const struct table *table, const struct grid_row *row)
{
    int count = 0;

    for (int i = 1; i < table->width; i++) {
        g_autofree char *text = html_text(row->cells[i]);
        size_t lead = strcspn(text, G_CSET_DIGITS);
        if (strlen(text) > MAX_HEADER_CHARS)
            return -1;
        count += text[lead] && lead < 4;
    }
    return count;
}

/*
 * Editors rarely mark a header row. Without figures it is one if the table is wide; in two columns,
 * which more often hold names and values, only if every row below it has a figure.
 */
static bool is_unmarked_header(const struct table *table, guint index)
{
    const struct grid_row *row = row_at(table, index);

    if (index + 1 == table->rows->len || count_figures(table, row) != 0)
        return false;
    if (table->width > 2)
        return true;
    for (guint i = index + 1; i < table->rows->len; i++) {
        if (count_figures(table, row_at(table, i)) <= 0)
            return false;
    }
    return table->rows->len - index > 2 && row->cells[0] && !is_header_cell(row->cells[0]);
}

static void add_headers(struct table *table, const struct grid_row *row,
                        const struct grid_row *above)
{
    for (int i = 0; i < table->width; i++) {
        g_autofree char *text = html_text(row->cells[i]);
        GString *header = table->headers[i];
        if (!above)
            g_string_truncate(header, 0);
        if (*text && !(above && above->cells[i] == row->cells[i]))
            g_string_append_printf(header, "%s%s", header->len ? " " : "", text);
    }
}

static void add_row(struct table *table, const struct grid_row *row, bool has_headers)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; i < table->width; i++) {
        g_autofree char *cell = html_text(row->cells[i]);
        g_autoptr(GString) header = g_string_new(table->headers[i]->str);

        for (; i + 1 < table->width && row->cells[i + 1] == row->cells[i]; i++) {
            if (header->len && table->headers[i + 1]->len &&
                !g_string_equal(table->headers[i], table->headers[i + 1]))
                g_string_append_printf(header, ", %s", table->headers[i + 1]->str);
        }
        /* With no headers above, names stand beside their values. */
        bool is_name = !has_headers && *cell && i + 1 < table->width && row->cells[i] &&
                       (table->width == 2 || is_header_cell(row->cells[i]));
        g_autofree char *value = is_name ? html_text(row->cells[i + 1]) : NULL;
        if (value && *value) {
            row_append(text, cell, value);
            i++;
        } else {
            row_append(text, header->str, cell);
        }
    }
    blocks_add(table->blocks, BLOCK_ROW, 0, text->str);
}

/* A caption, and a cell across the whole table, head the rows below them. */
static void add_heading(struct table *table, const xmlNode *node, int level)
{
    g_autofree char *text = html_text(node);
    blocks_add(table->blocks, BLOCK_HEADING, level, text);
}

static void read_rows(struct table *table)
{
    const struct grid_row *header = NULL; /* the row above, if it was one */
    bool has_headers = false, has_data = false;

    for (guint i = 0; i < table->rows->len; i++) {
        const struct grid_row *row = row_at(table, i);
        bool is_last = i + 1 == table->rows->len;
        bool is_header = !is_banner(table, row) && !is_last &&
                         (is_marked_header(table, row)
                              ? row->is_in_head || !(has_data || has_headers) ||
                                    html_is(row->cells[table->width - 1], " th ")
                              : !has_data && !has_headers && is_unmarked_header(table, i));

        if (is_header) {
            add_headers(table, row, header);
        } else if (is_banner(table, row) && !is_last) {
            add_heading(table, row->cells[0], LEVEL_CAPTION + 1);
        } else {
            add_row(table, row, has_headers);
            has_data = true;
        }
        has_headers |= is_header;
        header = is_header ? row : NULL;
    }
}

bool html_read_table(const xmlNode *element, GArray *blocks)
{
    g_autoptr(GArray) rows = g_array_new(false, true, sizeof(struct grid_row));
    struct table table = {rows, .blocks = blocks};

    if (html_attribute_is(element, "role", " presentation none ") || !lay_out(&table, element))
        return false;
    for (int i = 0; i < table.width; i++)
        table.headers[i] = g_string_new(NULL);
    add_heading(&table, html_find(element, " caption "), LEVEL_CAPTION);
    read_rows(&table);
    blocks_add(blocks, BLOCK_END, LEVEL_CAPTION, "");
    for (int i = 0; i < table.width; i++)
        g_string_free(table.headers[i], true);
    return true;
}
