/* Feeds a file to the table parser that its first character calls for. */
#pragma once

#include "intake/import/table.h"

struct text_file {
    int fd;
    const char *encoding; /* NULL for UTF-8. A byte-order mark overrules it. */
    /* Hears how much of the file has been read, from 0 to 1. */
    void (*progress)(double share, void *data);

    bool is_json;       /* known before the first row */
    bool is_misencoded; /* after a failure: another encoding may help */
};

/* Reads from the start, however far an earlier call got. */
bool text_file_read(struct text_file *file, const struct table_sink *sink, GError **error);
