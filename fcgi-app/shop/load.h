/* Loads a file into the database, whole or not at all. sql/functions/import/ has the steps. */
#pragma once

#include "db/db.h"
#include "intake/import/reader.h"

struct load {
    const struct import_kind *kind;
    struct import_options options;
    /* The statement that opens the import, and so decides who may. */
    const char *begin;
    struct db_args begin_args;
    bool dry_run;
    /* Optional. The stage is "reading" or "saving", and the share of it done is from 0 to 1. */
    void (*progress)(const char *stage, double share, void *data);
    void *data;
};

/*
 * Adds to `report` what import_findings() gives, even after a failure. Success also adds the
 * counts "added", "updated", "unchanged" and "removed", and a "sample" of what was stored.
 */
bool load_file(Db *db, const struct load *load, int fd, json_object *report, GError **error);
