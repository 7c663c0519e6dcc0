#include "db/migrate.h"

#include <string.h>

#include "base/share.h"

typedef struct script {
    char *name; /* under sql/ */
    char *text;
} Script;

static void script_free(Script *script)
{
    g_free(script->name);
    g_free(script->text);
    g_free(script);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(Script *const *)a)->name, (*(Script *const *)b)->name);
}

/* Appends the scripts in and below one folder of sql/, in the order of their paths. */
static bool read_folder(const char *folder, GPtrArray *scripts, GError **error)
{
    g_autofree char *relative = g_build_filename("sql", folder, NULL);
    g_autofree char *path = share_path(relative);
    g_autoptr(GDir) dir = g_dir_open(path, 0, error);
    size_t first = scripts->len;

    for (const char *file; dir && (file = g_dir_read_name(dir));) {
        g_autofree char *name = g_build_filename(folder, file, NULL);

        if (!strchr(file, '.') && !read_folder(name, scripts, error))
            return false;
        if (!g_str_has_suffix(file, ".sql"))
            continue;

        g_autofree char *source = g_build_filename(relative, file, NULL);
        Script *script = g_new0(Script, 1);
        g_ptr_array_add(scripts, script);
        script->name = g_steal_pointer(&name);
        if (!(script->text = share_read(source, error)))
            return false;
    }
    if (scripts->len > first)
        qsort(scripts->pdata + first, scripts->len - first, sizeof(Script *), by_name);
    return dir != NULL;
}

static GPtrArray *read_scripts(GError **error)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);

    if (!read_folder("migrations", scripts, error) || !read_folder("functions", scripts, error) ||
        !read_folder("views", scripts, error))
        return NULL;
    return g_steal_pointer(&scripts);
}

static char *version_of(GPtrArray *scripts)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (size_t i = 0; i < scripts->len; i++)
        g_checksum_update(sum, (guchar *)((Script *)scripts->pdata[i])->text, -1);
    return g_strndup(g_checksum_get_string(sum), 16);
}

/* {version, migrations: {name: checksum}}, or {} for a database that holds no shop. */
static json_object *read_state(Db *db, GError **error)
{
    g_autoptr(json_object) installed =
        db_call(db, "select to_json(to_regnamespace('common') is not null)", DB_NO_ARGS, error);

    if (!installed)
        return NULL;
    if (!json_object_get_boolean(installed))
        return json_object_new_object();
    return db_call(db, "select common.schema_state()", DB_NO_ARGS, error);
}

/* Runs a migration unless it has run before; ticks it off in `applied` either way. */
static bool apply_once(Db *db, const Script *script, json_object *applied, GError **error)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, script->text, -1);
    const char *recorded = json_get_text(applied, script->name);

    if (!recorded)
        return db_script(db, script->text, error) &&
               db_run(db, "insert into data.migration (name, checksum) values ($1, $2)",
                      DB_ARGS(script->name, checksum), error);
    if (!g_str_equal(recorded, checksum))
        return fail(error, ERROR_CONFLICT, "it has changed since it was applied. Restore it.");
    json_object_object_del(applied, script->name);
    return true;
}

static bool apply_scripts(Db *db, GPtrArray *scripts, json_object *applied, GError **error)
{
    for (size_t i = 0; i < scripts->len; i++) {
        const Script *script = scripts->pdata[i];
        bool once = g_str_has_prefix(script->name, "migrations/");

        if (once ? !apply_once(db, script, applied, error) : !db_script(db, script->text, error)) {
            g_prefix_error(error, "sql/%s: ", script->name);
            return false;
        }
    }
    if (applied && json_object_object_length(applied) > 0)
        return fail(error, ERROR_CONFLICT,
                    "A newer shopdesk has migrated this database. Install that version.");
    return true;
}

static bool run_shared(Db *db, const char *relative, GError **error)
{
    g_autofree char *text = share_read(relative, error);
    return text && db_script(db, text, error);
}

static bool load_demo(Db *db, GError **error)
{
    g_autofree char *faq = share_read("data/faq.json", error);

    return faq && run_shared(db, "data/demo.sql", error) &&
           db_run(db, "select internal.import_faq($1::jsonb -> 'entries', false, true)",
                  DB_ARGS(faq), error);
}

static bool migrate_in_transaction(Db *db, GPtrArray *scripts, bool demo, GError **error)
{
    g_autofree char *version = version_of(scripts);
    g_autoptr(json_object) state = read_state(db, error);
    if (!state)
        return false;

    const char *current = json_get_text(state, "version");
    if (g_strcmp0(current, version) != 0 &&
        !((!current || run_shared(db, "sql/quiesce.sql", error)) &&
          apply_scripts(db, scripts, json_get(state, "migrations"), error) &&
          db_run(db, "update data.shop set schema_version = $1", DB_ARGS(version), error)))
        return false;

    /* The grants run every time: a dump restored on another server comes without them. */
    return run_shared(db, "sql/grants.sql", error) && (current || !demo || load_demo(db, error));
}

bool migrate(Db *db, bool demo, GError **error)
{
    g_autoptr(GPtrArray) scripts = read_scripts(error);
    bool done = scripts &&
                db_script(db,
                          "begin; set local check_function_bodies = off;"
                          "select pg_advisory_xact_lock(hashtext('shopdesk migrate'))",
                          error) &&
                migrate_in_transaction(db, scripts, demo, error) && db_script(db, "commit", error);

    db_rollback(db);
    return done;
}

char *migrate_version(GError **error)
{
    g_autoptr(GPtrArray) scripts = read_scripts(error);
    return scripts ? version_of(scripts) : NULL;
}

bool migrate_check(Db *db, const char *version, GError **error)
{
    g_autoptr(json_object) state = read_state(db, error);

    if (state && g_strcmp0(json_get_text(state, "version"), version) != 0)
        return fail(error, ERROR_UNAVAILABLE,
                    "The database's schema is not this version's. Run: shopdesk migrate");
    return state != NULL;
}
