/* The rows of a spreadsheet that are for its reader's eye, and hold no record. */
#pragma once

#include "intake/import/columns.h"

enum decoration {
    DECORATION_NONE,
    DECORATION_HEAD, /* a ruled line, units, or the header again where two exports were joined */
    DECORATION_SUM,
};

/* `names` is the header. Units are looked for only above the first record. */
enum decoration decoration_of(const struct import_kind *kind, const struct layout *layout,
                              const GPtrArray *names, const struct table_row *row, bool is_first);
