/* What the owner is told of a file that was read. */
#pragma once

#include "intake/import/columns.h"

#define QUOTED_CHARS 60

struct findings {
    json_object *json;    /* as import_findings() describes it */
    json_object *columns; /* those in `json`, by name */
};

struct findings findings_new(void);
void findings_clear(struct findings *findings);

/* Only the first few notes are kept. */
void findings_note(struct findings *findings, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds the header's new columns, and says which field each is read as. */
void findings_list_columns(struct findings *findings, const struct import_kind *kind,
                           const struct layout *layout, const struct table_row *header);

/* Gives each of the named columns its first value as an example. */
void findings_take_examples(struct findings *findings, const GPtrArray *names,
                            const struct table_row *row);
