/* What can be imported: the fields of each kind, and the column names that stand for them. */
#pragma once

#include "base/error.h"

#define IMPORT_MAX_FIELDS 40

enum cell_type {
    CELL_CODE,   /* an identifier: text, even if it is all digits */
    CELL_SERIAL, /* an order or tracking number: a code that never has decimals */
    CELL_LINE,
    CELL_TEXT,
    CELL_HTML,
    CELL_NUMBER,
    CELL_AMOUNT, /* a number that cannot be negative */
    CELL_TIME,
    CELL_FLAG,
    CELL_FLAG_OR_NUMBER, /* "In stock" may head either */
    CELL_EMAIL,
    CELL_URL,
    CELL_CURRENCY,
    CELL_STATUS,
};

struct import_field {
    const char *name;  /* also its column in the staging table */
    const char *label; /* NULL keeps it out of the console's list */
    enum cell_type type;
    /*
     * Column names, as column_key() spells them, best first. "a+b" is column a in a file that
     * also has column b, or a column mapped to field b. A column with the field's own name beats
     * them all.
     */
    const char *aliases;
    bool identifies; /* a file needs at least one such field */
};

struct import_kind {
    const char *name;
    const char *identity;              /* the identifying fields, in words */
    const struct import_field *fields; /* in the order in which they choose their columns */
    const char *const *foreign;        /* column names that betray a file of another kind */
};

/* "products", "orders" or "faq". */
const struct import_kind *import_kind_find(const char *name, GError **error);

/* The field's position in its kind, or -1. */
int import_field_index(const struct import_kind *kind, const char *name);
