#include "shop/load.h"

struct copy {
    Db *db;
    const struct load *load;
    int field_count;
};

static bool copy_row(gint64 number, const char *const *values, void *data, GError **error)
{
    const struct copy *copy = data;
    const char *fields[1 + IMPORT_MAX_FIELDS] = {DB_INT(number)};

    for (int i = 0; i < copy->field_count; i++)
        fields[1 + i] = values[i];
    return db_copy_row(copy->db, (struct db_args){1 + copy->field_count, fields}, error);
}

static void report_progress(const struct load *load, const char *stage, double share)
{
    if (load->progress)
        load->progress(stage, share, load->data);
}

static void report_reading(double share, void *data)
{
    report_progress(((const struct copy *)data)->load, "reading", share);
}

static bool stage(Db *db, const struct load *load, ImportReader *reader, int fd, GError **error)
{
    struct copy copy = {db, load};
    const struct import_sink sink = {copy_row, report_reading, &copy};
    g_autoptr(GString) sql = g_string_new("copy pg_temp.import_row (row_no");

    for (; load->kind->fields[copy.field_count].name; copy.field_count++)
        g_string_append_printf(sql, ", %s", load->kind->fields[copy.field_count].name);
    g_string_append(sql, ") from stdin");

    if (!db_copy_begin(db, sql->str, error))
        return false;
    if (import_read(reader, fd, &sink, error))
        return db_copy_end(db, NULL, error);
    db_copy_end(db, "the file was refused", NULL);
    return false;
}

static void add_members(json_object *report, json_object *members)
{
    json_object_object_foreach (members, key, value)
        json_set(report, key, json_object_get(value));
}

static bool merge(Db *db, const struct load *load, json_object *report, GError **error)
{
    if (!json_get_int(report, "rows"))
        return fail(error, ERROR_UNREADABLE, "There are no rows to import.");
    if (!db_run(db, "select intake.prepare($1)", DB_ARGS(json_dump(report)), error))
        return false;

    for (double share = 0; share < 1;) {
        report_progress(load, "saving", share);
        g_autoptr(json_object) step = db_call(db, "select intake.advance()", DB_NO_ARGS, error);
        if (!step)
            return false;
        share = json_get_double(step, "share");
    }

    g_autoptr(json_object) outcome = db_call(db, "select intake.finish()", DB_NO_ARGS, error);
    if (outcome)
        add_members(report, outcome);
    return outcome;
}

bool load_file(Db *db, const struct load *load, int fd, json_object *report, GError **error)
{
    g_autoptr(ImportReader) reader = import_reader_new(load->kind, &load->options, error);
    if (!reader)
        return false;

    if (!db_begin(db, error))
        return false;

    bool staged =
        db_run(db, load->begin, load->begin_args, error) && stage(db, load, reader, fd, error);
    g_autoptr(json_object) findings = import_findings(reader);
    add_members(report, findings);

    bool loaded = staged && merge(db, load, report, error);
    if (!loaded || load->dry_run)
        db_rollback(db);
    else
        loaded = db_commit(db, error);
    json_set_bool(report, "dry_run", load->dry_run);
    return loaded;
}
