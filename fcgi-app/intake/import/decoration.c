#include "intake/import/decoration.h"

#include <string.h>

#include "intake/import/words.h"
#include "text/wordlist.h"

static bool is_sum_label(const char *text)
{
    if (!g_ascii_isalpha(*text) || strlen(text) > 12)
        return false;
    g_autofree char *key = column_key(text);
    return wordlist_has("cells", "sum", key);
}

/* A line such as ",,EUR,pcs" under the header: units where numbers belong, and no digit at all. */
static bool is_units_row(const struct import_kind *kind, const struct layout *layout,
                         const struct table_row *row)
{
    bool has_unit = false;

    for (int i = 0; kind->fields[i].name; i++) {
        const struct import_field *field = &kind->fields[i];
        const char *text = layout_cell(layout, row, i);
        if (strpbrk(text, "0123456789") ||
            (field->role & FIELD_IDENTIFIES && *text && !is_placeholder(text)))
            return false;
        has_unit |= *text && (field->type == CELL_NUMBER || field->type == CELL_AMOUNT);
    }
    return has_unit;
}

enum decoration decoration_of(const struct import_kind *kind, const struct layout *layout,
                              const GPtrArray *names, const struct table_row *row, bool is_first)
{
    int first = 0, repeated = 0;

    while (first < row->count && !row->cells[first][strspn(row->cells[first], "-=_*` ")])
        first++;
    while (repeated < MIN(row->count, (int)names->len) &&
           g_str_equal(row->cells[repeated], names->pdata[repeated]))
        repeated++;
    if (first == row->count || repeated == row->count ||
        (is_first && is_units_row(kind, layout, row)))
        return DECORATION_HEAD;
    if (!is_sum_label(row->cells[first]))
        return DECORATION_NONE;

    /* A product may be called Total, if it has an SKU. */
    for (int i = 0; kind->fields[i].name; i++) {
        const char *text = layout_cell(layout, row, i);
        if (kind->fields[i].role & FIELD_IDENTIFIES && *text && text != row->cells[first])
            return DECORATION_NONE;
    }
    return DECORATION_SUM;
}
