#include "cli/eval_shop.h"

#include <stdio.h>

#include "base/secret.h"
#include "base/signals.h"
#include "cli/command.h"
#include "eval/script.h"
#include "jobs/indexer.h"

extern const struct command command_import;

/* The entries of the folder that are imported, in this order. */
static const struct {
    const char *kind, *pattern;
} contents[] = {
    {"products", "products*.csv"}, {"orders", "orders*.csv"}, {"faq", "faq.*"}, {"pages", "pages"}};

static bool apply_settings(Db *db, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "settings.json", NULL);
    g_autofree char *token = secret_token(32), *hash = secret_hash(token);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    g_autofree char *text = script_read(path, error);
    g_autoptr(json_object) given = text ? json_parse(text, -1, error) : NULL;

    if (given && db_run(db, "select admin.add_token('eval', 'owner', $1)", DB_ARGS(hash), error) &&
        db_run(db, "select staff.set_settings($1, $2, null, $3, $4, $5, null, null, $6, $7)",
               DB_ARGS(hash, json_get_text(given, "name"), json_get_text(given, "currency"),
                       json_get_text(given, "time_zone"), json_get_text(given, "return_days"),
                       json_get_text(given, "web_address"),
                       json_get_text(given, "return_instructions")),
               error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static bool import_matching(const Settings *settings, const char *folder, const char *kind,
                            const char *pattern, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    g_autoptr(GList) names = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (g_pattern_match_simple(pattern, name)) {
            g_ptr_array_add(paths, g_canonicalize_filename(name, folder));
            names = g_list_insert_sorted(names, paths->pdata[paths->len - 1], (GCompareFunc)strcmp);
        }
    }
    for (GList *path = names; path; path = path->next) {
        char *words[] = {(char *)command_import.name, (char *)kind, path->data, NULL};

        if (!command_import.run(settings, G_N_ELEMENTS(words) - 1, words, error)) {
            g_prefix_error(error, "%s: ", (char *)path->data);
            return false;
        }
    }
    return dir != NULL;
}

static bool encode(const Services *services, Db *db, int signals, GError **error)
{
    for (gint64 before = G_MAXINT64; !signals_next(signals, 0);) {
        g_autoptr(json_object) progress =
            indexer_run_once(services->settings, services->encoder, error)
                ? db_call(db, "select common.search_progress()", DB_NO_ARGS, error)
                : NULL;
        gint64 left = json_get_int(progress, "unencoded");

        if (left == 0 || left >= before)
            return progress != NULL;
        fprintf(stderr, "Reading for meaning: %d sentences to go.\n", (int)left);
        before = left;
    }
    return fail(error, ERROR_INTERNAL, "Interrupted.");
}

bool eval_shop_load(const Services *services, const char *folder, int signals, GError **error)
{
    g_autoptr(Db) db = db_new(services->settings->database_url, "shopdesk-admin");
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);

    if (!apply_settings(db, folder, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++)
        if (!import_matching(services->settings, whole, contents[i].kind, contents[i].pattern,
                             error))
            return false;
    return encode(services, db, signals, error);
}
