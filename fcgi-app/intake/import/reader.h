/*
 * Reads an import file of any length in constant memory. A first pass learns how each column
 * writes its numbers and dates, and a second hands over the rows as clean values.
 */
#pragma once

#include "base/json.h"
#include "intake/import/kind.h"

/* Any of these may be NULL. */
struct import_options {
    json_object *columns;  /* {"Artikelnummer": "sku"} */
    json_object *statuses; /* {"Versendet": "shipped"} */
    const char *dates;     /* "dmy" or "mdy" */
    const char *decimal;   /* "point" or "comma" */
    const char *encoding;  /* a name that iconv knows; UTF-8 by default */
    const char *sheet;     /* of a workbook */
};

struct import_sink {
    /* One value for each field of the kind; NULL where the file says nothing. */
    bool (*row)(gint64 number, const char *const *values, void *data, GError **error);
    /* Optional. The share of the reading that is done, from 0 to 1. */
    void (*progress)(double share, void *data);
    void *data;
};

typedef struct import_reader ImportReader;

/* Borrows the options. */
ImportReader *import_reader_new(const struct import_kind *kind,
                                const struct import_options *options, GError **error);
void import_reader_free(ImportReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportReader, import_reader_free)

/* Reads CSV, JSON or a workbook from a file that can seek. An error names the row, column and
 * cause. */
bool import_read(ImportReader *reader, int fd, const struct import_sink *sink, GError **error);

/*
 * What the reading found, as far as it got: "rows"; "unit" ("Row" or "Entry"); "columns", each
 * {name, field, example}; "notes"; a workbook's "sheets"; and after a failure perhaps "needs", the
 * option that would settle it, with the "value" in question.
 */
json_object *import_findings(const ImportReader *reader);
