/* CSV and JSON as one thing: rows of text under a header, handed over as they are read. */
#pragma once

#include "base/json.h"

#define TABLE_MAX_ROW_MIB 4
#define TABLE_MAX_COLUMNS 1000

struct table_row {
    /* As a spreadsheet numbers it. In JSON it is the entry's, and an entry may give many rows. */
    gint64 number;
    int count;
    const char *const *cells;
};

/* A callback that returns false ends the reading. */
struct table_sink {
    /* How many of a row's cells are known column names: this finds the header and separator. */
    int (*recognise)(const struct table_row *row, void *data);
    /* Names the cells of the rows that follow. In JSON it comes whenever the keys change. */
    bool (*header)(const struct table_row *row, void *data, GError **error);
    bool (*row)(const struct table_row *row, void *data, GError **error);
    void *data;
};

/* Both parsers are fed valid UTF-8, cut anywhere, and then told that it has ended. */

/* `head` is the start of the text, in which the header is looked for. It must be fed too. */
typedef struct csv_table CsvTable;
CsvTable *csv_table_new(const char *head, size_t length, const struct table_sink *sink);
bool csv_table_feed(CsvTable *table, const char *text, size_t length, GError **error);
bool csv_table_end(CsvTable *table, GError **error);
void csv_table_free(CsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvTable, csv_table_free)

/* Takes a list of entries, such a list under a key like "orders", one entry, or one a line. */
typedef struct json_table JsonTable;
JsonTable *json_table_new(const struct table_sink *sink);
bool json_table_feed(JsonTable *table, const char *text, size_t length, GError **error);
bool json_table_end(JsonTable *table, GError **error);
void json_table_free(JsonTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonTable, json_table_free)
