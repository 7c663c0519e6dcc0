/* Turns one cell into the value that the database is given, or says what is wrong with it. */
#pragma once

#include "base/json.h"
#include "intake/import/kind.h"
#include "intake/import/notation.h"

/* What WooCommerce writes as the stock of a variation that is sold from its parent's. */
#define SHARED_STOCK "parent"

struct cell_rules {
    const Notations *notations;
    enum notation assumed; /* what the options or the file's other values have settled */
    json_object *statuses; /* the user's own {"word": "status"}, or NULL */
    bool is_csv;
    bool escapes_lines; /* WooCommerce writes a line break as \n */
};

struct cell {
    GString *value;      /* empty if the cell says nothing */
    enum notation shown; /* of a number or a date: the conventions that it fits */
    const char *needs;   /* after a failure: the option that would settle it, if any */
    bool is_remark;      /* it held words where a number belongs, and they are left out */
};

/* The error's message is the rest of a sentence that begins with the cell's text. */
bool cell_read(enum cell_type type, const char *text, const struct cell_rules *rules,
               struct cell *cell, GError **error);
