/* shopdesk import: loads a file of products, orders or FAQ entries, or pages. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/import_pages.h"
#include "cli/indexing.h"
#include "shop/load.h"
#include "shop/spool.h"

extern const struct command command_import;

/* ["Menge=stock"] as {"Menge": "stock"}. */
static json_object *read_pairs(const char *option, char **pairs, GError **error)
{
    g_autoptr(json_object) object = json_object_new_object();

    for (; pairs && *pairs; pairs++) {
        char *equals = strrchr(*pairs, '=');
        if (!equals)
            return fail(error, ERROR_INVALID, "--%s takes FROM=TO, not “%s”.", option, *pairs);
        *equals = '\0';
        json_set_text(object, *pairs, equals + 1);
    }
    return g_steal_pointer(&object);
}

/* The file is read twice, so a pipe is copied first. */
static FILE *open_input(const char *path, GError **error)
{
    g_autoptr(Spool) input = fopen(g_str_equal(path, "-") ? "/dev/stdin" : path, "r");

    if (!input || g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_NOT_FOUND, "%s cannot be read: %s.", path,
                    g_strerror(input ? EISDIR : errno));
    if (lseek(fileno(input), 0, SEEK_CUR) >= 0)
        return g_steal_pointer(&input);

    g_autoptr(Spool) copy = spool_new(error);
    char piece[BUFSIZ];
    for (size_t length; copy && (length = fread(piece, 1, sizeof piece, input));) {
        if (!spool_write(copy, piece, length, error))
            return NULL;
    }
    return g_steal_pointer(&copy);
}

static void show_progress(const char *stage, double share, void *data G_GNUC_UNUSED)
{
    fprintf(stderr, "%-8s%3.0f%%\r", stage, share * 100);
}

static void append_columns(GString *text, json_object *report, bool used)
{
    const char *separator = used ? "Columns read: " : "Columns left out: ";

    JSON_FOREACH (column, json_get(report, "columns")) {
        const char *field = json_get_text(column, "field");
        if ((field != NULL) != used)
            continue;
        g_string_append_printf(text, "%s%s", separator, json_get_text(column, "name"));
        if (field && g_ascii_strcasecmp(field, json_get_text(column, "name")))
            g_string_append_printf(text, " (as %s)", field);
        separator = ", ";
    }
    if (*separator == ',')
        g_string_append_c(text, '\n');
}

static void print_report(json_object *report)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_columns(text, report, true);
    append_columns(text, report, false);
    JSON_FOREACH (note, json_get(report, "notes"))
        g_string_append_printf(text, "%s\n", json_object_get_string(note));
    printf("%s%s: %s added, %s updated, %s unchanged, %s removed.%s\n", text->str,
           json_get_text(report, "kind"), json_get_text(report, "added"),
           json_get_text(report, "updated"), json_get_text(report, "unchanged"),
           json_get_text(report, "removed"),
           json_get_bool(report, "dry_run") ? " This was a dry run: nothing was saved." : "");
}

static void append_advice(GString *text, const struct import_kind *kind, json_object *report)
{
    const char *needs = json_get_text(report, "needs") ?: "";

    if (g_str_equal(needs, "dates"))
        g_string_append(text, " Add --dates dmy or --dates mdy.");
    if (g_str_equal(needs, "decimal"))
        g_string_append(text, " Add --decimal point or --decimal comma.");
    if (g_str_equal(needs, "encoding"))
        g_string_append(text, " Excel on Windows usually needs --encoding windows-1252.");
    if (g_str_equal(needs, "sheet"))
        g_string_append(text, " Add --sheet NAME.");
    if (g_str_equal(needs, "status"))
        g_string_append_printf(text, " Say what it means, as in --status '%s=shipped'.",
                               json_get_text(report, "value"));
    if (g_str_equal(needs, "map")) {
        g_string_append(text, " Name columns with --map 'COLUMN=FIELD'.\n");
        append_columns(text, report, false);
        g_string_append(text, "Fields:");
        for (const struct import_field *field = kind->fields; field->label; field++)
            g_string_append_printf(text, " %s", field->name);
    }
}

static bool import(const Settings *settings, const struct load *load, const char *path,
                   GError **error)
{
    g_autoptr(Spool) file = open_input(path, error);
    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autoptr(json_object) report = json_object_new_object();
    g_autoptr(GError) cause = NULL;

    if (!file)
        return false;
    if (load_file(db, load, fileno(file), report, &cause)) {
        print_report(report);
        if (!g_str_equal(load->kind->name, "orders") && !load->dry_run)
            indexing_await(db);
        return true;
    }

    g_autoptr(GString) message = g_string_new(cause->message);
    append_advice(message, load->kind, report);
    return fail(error, cause->code, "Nothing was imported. %s", message->str);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    gboolean dry_run = false, replace = false;
    g_auto(GStrv) map = NULL;
    g_auto(GStrv) status = NULL;
    g_autofree char *dates = NULL, *decimal = NULL, *encoding = NULL, *sheet = NULL;
    const GOptionEntry options[] = {
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Report, but save nothing", NULL},
        {"replace", 0, 0, G_OPTION_ARG_NONE, &replace, "Remove whatever the file lacks", NULL},
        {"map", 0, 0, G_OPTION_ARG_STRING_ARRAY, &map,
         "Read a column as a field; with no field, leave it out", "COLUMN=FIELD"},
        {"status", 0, 0, G_OPTION_ARG_STRING_ARRAY, &status, "Say what a status of the file means",
         "WORD=STATUS"},
        {"dates", 0, 0, G_OPTION_ARG_STRING, &dates, "How to read 01/02/2025", "dmy|mdy"},
        {"decimal", 0, 0, G_OPTION_ARG_STRING, &decimal, "The decimal mark", "point|comma"},
        {"encoding", 0, 0, G_OPTION_ARG_STRING, &encoding, "If it is not UTF-8", "NAME"},
        {"sheet", 0, 0, G_OPTION_ARG_STRING, &sheet, "Which sheet of a workbook to read", "NAME"},
        {0},
    };

    if (!command_options(&command_import, options, &argc, &argv, error))
        return false;
    if (argc > 2 && g_str_equal(argv[1], "pages"))
        return import_pages(settings, argv + 2, dry_run, replace, error);
    if (argc != 3)
        return command_misused(&command_import, error);

    const struct import_kind *kind = import_kind_find(argv[1], error);
    g_autoptr(json_object) columns = kind ? read_pairs("map", map, error) : NULL;
    g_autoptr(json_object) statuses = columns ? read_pairs("status", status, error) : NULL;
    const struct load load = {
        .kind = kind,
        .options = {columns, statuses, dates, decimal, encoding, sheet},
        .begin = "select admin.begin_import($1, $2)",
        .begin_args = DB_ARGS(argv[1], DB_FLAG(replace)),
        .dry_run = dry_run,
        .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
    };
    return statuses && import(settings, &load, argv[2], error);
}

const struct command command_import = {
    .name = "import",
    .arguments = "faq|products|orders FILE, or pages PATH|URL... [--dry-run] [--replace]",
    .about = "Load products, orders, the FAQ or the shop's pages",
    .run = run,
};
