/* Decides which column of a file holds which field. */
#pragma once

#include "intake/import/kind.h"
#include "intake/import/table.h"

/* A name reduced to its lower-case letters and digits, less any idle remark in brackets,
 * and in English. */
char *column_key(const char *name);

#define MAX_ADDENDS 64

/* Positions in a header. */
struct layout {
    int column_of[IMPORT_MAX_FIELDS]; /* -1 if no column holds the field */
    /* Another column with as good a claim to the field, as "Price (EUR)" beside "Price (USD)". */
    int rival_of[IMPORT_MAX_FIELDS];
    int addends[MAX_ADDENDS]; /* further columns of the field that adds up */
    int addend_count;
};

/* The row's text for a field; "" if it has none. */
static inline const char *layout_cell(const struct layout *layout, const struct table_row *row,
                                      int field)
{
    int column = layout->column_of[field];
    return column >= 0 && column < row->count ? row->cells[column] : "";
}

/*
 * Returns how many fields found a column. `chosen` is the user's own {"column": "field"}; an empty
 * field leaves the column out.
 */
int columns_match(const struct import_kind *kind, json_object *chosen, const char *const *names,
                  int count, struct layout *layout);

/*
 * Refuses a match that would load nonsense: a choice that names no column or no field, a file of
 * another kind, one with two columns for a figure, or one of which next to nothing is understood.
 * `found` lists {name, field, rival, example}.
 */
bool columns_check(const struct import_kind *kind, json_object *chosen, json_object *found,
                   GError **error);
