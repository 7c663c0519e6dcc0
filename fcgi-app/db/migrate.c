#include "db/migrate.h"

#include <string.h>

#include "base/share.h"
#include "db/url.h"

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

static int depth_of(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? 1 + depth_of(slash + 1) : 0;
}

static int by_place(const void *a, const void *b)
{
    const char *first = (*(Script *const *)a)->name, *second = (*(Script *const *)b)->name;
    return depth_of(first) - depth_of(second) ?: strcmp(first, second);
}

/* Appends the scripts in and below one folder of sql/: its own by name, then those below. */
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
        qsort(scripts->pdata + first, scripts->len - first, sizeof(Script *), by_place);
    return dir != NULL;
}

/* Migrations run once each. Definitions are the functions, triggers and views: they run anew. */
typedef struct schema {
    GPtrArray *migrations, *definitions;
} Schema;

static void schema_free(Schema *schema)
{
    g_ptr_array_unref(schema->migrations);
    g_ptr_array_unref(schema->definitions);
    g_free(schema);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schema, schema_free)

static Schema *read_schema(GError **error)
{
    g_autoptr(Schema) schema = g_new(Schema, 1);

    schema->migrations = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);
    schema->definitions = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);
    if (!read_folder("migrations", schema->migrations, error) ||
        !read_folder("functions", schema->definitions, error) ||
        !read_folder("views", schema->definitions, error))
        return NULL;
    return g_steal_pointer(&schema);
}

static void add_to_sum(void *script, void *sum)
{
    g_checksum_update(sum, (guchar *)((Script *)script)->text, -1);
}

static char *version_of(const Schema *schema)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    g_ptr_array_foreach(schema->migrations, add_to_sum, sum);
    g_ptr_array_foreach(schema->definitions, add_to_sum, sum);
    return g_strndup(g_checksum_get_string(sum), 16);
}

/* {version, program, migrations: {name: checksum}}, or {} for a database that holds no shop. */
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

static bool run_script(Db *db, const Script *script, GError **error)
{
    if (db_script(db, script->text, error))
        return true;
    g_prefix_error(error, "sql/%s: ", script->name);
    return false;
}

/* Its functions may be newer even where its migrations are the same. */
static bool check_not_newer(const Schema *schema, json_object *state, GError **error)
{
    json_object *applied = json_get(state, "migrations");
    int unknown = applied ? json_object_object_length(applied) : 0;

    for (size_t i = 0; i < schema->migrations->len; i++)
        unknown -= json_get(applied, ((Script *)schema->migrations->pdata[i])->name) != NULL;
    if (unknown || strverscmp(json_get_text(state, "program") ?: "", VERSION) > 0)
        return fail(error, ERROR_CONFLICT,
                    "A newer shopdesk has migrated this database. Install that version.");
    return true;
}

static bool apply_once(Db *db, const Script *script, json_object *applied, GError **error)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, script->text, -1);
    const char *recorded = json_get_text(applied, script->name);

    if (recorded)
        return g_str_equal(recorded, checksum) ||
               fail(error, ERROR_CONFLICT, "sql/%s has changed since it was applied. Restore it.",
                    script->name);
    return run_script(db, script, error) &&
           db_run(db, "insert into data.migration (name, checksum) values ($1, $2)",
                  DB_ARGS(script->name, checksum), error);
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

static bool run_definitions(Db *db, const Schema *schema, GError **error)
{
    for (size_t i = 0; i < schema->definitions->len; i++) {
        if (!run_script(db, schema->definitions->pdata[i], error))
            return false;
    }
    return true;
}

/* What the scripts define, learnt by running them and rolling back. */
static json_object *rehearse(Db *db, const Schema *schema, GError **error)
{
    if (!db_script(db, "savepoint rehearsal", error))
        return NULL;

    g_autoptr(json_object) others =
        db_call(db, "select pg_temp.clear_definitions()", DB_NO_ARGS, error);
    if (!others || !run_definitions(db, schema, error))
        return NULL;

    g_autoptr(json_object) wanted =
        db_call(db, "select pg_temp.definitions_since($1)", DB_ARGS(json_dump(others)), error);
    if (!wanted || !db_script(db, "rollback to rehearsal", error))
        return NULL;
    return g_steal_pointer(&wanted);
}

/* sql/migrate/definitions.sql explains the steps. */
static bool replace_definitions(Db *db, const Schema *schema, GError **error)
{
    if (!run_shared(db, "sql/migrate/definitions.sql", error))
        return false;

    g_autoptr(json_object) wanted = rehearse(db, schema, error);
    return wanted &&
           db_run(db, "select pg_temp.drop_definitions_except($1)", DB_ARGS(json_dump(wanted)),
                  error) &&
           run_definitions(db, schema, error) &&
           db_run(db, "select pg_temp.record_definitions($1)", DB_ARGS(json_dump(wanted)), error);
}

static bool upgrade(Db *db, const Schema *schema, json_object *applied, GError **error)
{
    if (applied && !run_shared(db, "sql/migrate/quiesce.sql", error))
        return false;
    for (size_t i = 0; i < schema->migrations->len; i++) {
        if (!apply_once(db, schema->migrations->pdata[i], applied, error))
            return false;
    }
    return replace_definitions(db, schema, error);
}

/* Every time: a dump restored on another server comes without them. */
static bool grant_rights(Db *db, const char *agent_url, GError **error)
{
    g_autofree char *login = db_url_part(agent_url, "user");
    g_autofree char *database = db_url_part(agent_url, "dbname");

    return db_run(db, "select set_config('shopdesk.agent', $1, true) where $2 = current_database()",
                  DB_ARGS(login, database), error) &&
           db_run(db, "select set_config('shopdesk.agent_lock_wait', $1 || 's', true)",
                  DB_ARGS(DB_INT(AGENT_LOCK_WAIT_S)), error) &&
           run_shared(db, "sql/grants.sql", error);
}

static bool migrate_in_transaction(Db *db, const Schema *schema, const char *agent_url, bool demo,
                                   GError **error)
{
    g_autofree char *version = version_of(schema);
    g_autoptr(json_object) state = read_state(db, error);
    if (!state || !check_not_newer(schema, state, error))
        return false;

    const char *current = json_get_text(state, "version");
    if (g_strcmp0(current, version) != 0 &&
        !(upgrade(db, schema, json_get(state, "migrations"), error) &&
          db_run(db, "update data.shop set schema_version = $1, program_version = $2",
                 DB_ARGS(version, VERSION), error)))
        return false;

    return grant_rights(db, agent_url, error) && (current || !demo || load_demo(db, error));
}

bool migrate(Db *db, const char *agent_url, bool demo, GError **error)
{
    g_autoptr(Schema) schema = read_schema(error);
    bool done = schema &&
                db_script(db,
                          "begin; set local check_function_bodies = off;"
                          "set local shopdesk.checks_version = on;"
                          "select pg_advisory_xact_lock(hashtext('shopdesk migrate'))",
                          error) &&
                migrate_in_transaction(db, schema, agent_url, demo, error) &&
                db_script(db, "commit", error);

    db_rollback(db);
    return done;
}

char *migrate_version(GError **error)
{
    g_autoptr(Schema) schema = read_schema(error);
    return schema ? version_of(schema) : NULL;
}

json_object *migrate_shipped(GError **error)
{
    g_autoptr(Schema) schema = read_schema(error);
    if (!schema)
        return NULL;

    json_object *shipped = json_texts("program", VERSION, NULL), *names = json_object_new_array();
    for (size_t i = 0; i < schema->migrations->len; i++)
        json_object_array_add(
            names, json_object_new_string(((Script *)schema->migrations->pdata[i])->name));
    json_set(shipped, "migrations", names);
    return shipped;
}

bool migrate_check(Db *db, const char *version, GError **error)
{
    g_autoptr(json_object) state = read_state(db, error);

    if (state && g_strcmp0(json_get_text(state, "version"), version) != 0)
        return fail(error, ERROR_UNAVAILABLE,
                    "The database's schema is not this version's. Run: shopdesk migrate");
    return state != NULL;
}
