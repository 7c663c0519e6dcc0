/* What can be imported: the fields of each kind. Their columns' names are in data/words/fields.txt.
 */
#pragma once

#include "base/error.h"

#define IMPORT_MAX_FIELDS 56

enum cell_type {
    CELL_CODE,     /* an identifier: text, even if it is all digits */
    CELL_SERIAL,   /* an order number: a code that never has decimals */
    CELL_TRACKING, /* the same, in a column where people also write remarks */
    CELL_LINE,
    CELL_TEXT,
    CELL_HTML,
    CELL_LINKED_HTML, /* its links keep their addresses */
    CELL_NUMBER,
    CELL_AMOUNT, /* a number that cannot be negative */
    CELL_TIME,
    CELL_FLAG,
    CELL_FLAG_OR_NUMBER, /* "In stock" may head either */
    CELL_EMAIL,
    CELL_URL,
    CELL_FIRST_URL, /* the first of several; a cell with none, such as a file's name, says nothing
                     */
    CELL_CURRENCY,
    CELL_STATUS,
};

enum field_role {
    FIELD_IDENTIFIES = 1 << 0, /* a file needs at least one such field */
    FIELD_BETRAYS = 1 << 1,    /* its column shows that a file is of this kind, and no other */
    FIELD_ADDS_UP = 1 << 2,    /* several columns may hold it, and it is their sum */
    FIELD_HEADS = 1 << 3,      /* a row may hold nothing else, as a heading */
};

struct import_field {
    const char *name;  /* also its column in the staging table */
    const char *label; /* NULL keeps it out of the console's list */
    enum cell_type type;
    enum field_role role;
};

struct import_kind {
    const char *name;
    const char *identity;                   /* the identifying fields, in words */
    const struct import_field *fields;      /* in the order in which they choose their columns */
    const struct import_kind *mistaken_for; /* may be NULL */
};

/* "products", "orders" or "faq". */
const struct import_kind *import_kind_find(const char *name, GError **error);

/* The field's position in its kind, or -1. */
int import_field_index(const struct import_kind *kind, const char *name);
