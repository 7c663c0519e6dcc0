#include "shop/page_import.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "intake/page/page.h"
#include "intake/page/sitemap.h"
#include "shop/pages.h"

static bool import_address(const struct page_import *run, const char *typed, GError **error)
{
    g_autofree char *address = address_resolve(NULL, typed, error);
    Db *db = run->fetch.db;

    if (!address || !db_run(db, "select admin.add_page_address($1)", DB_ARGS(address), error))
        return false;
    json_object_array_add(run->sources, json_object_new_string(address));
    if (page_fetch(&run->fetch, address, error))
        return true;
    db_run(db, "select admin.drop_unread_page($1)", DB_ARGS(address), NULL);
    return false;
}

/* Reads one byte past the limit at most, so that a vast file is refused at once. */
static GBytes *read_start(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail(error, ERROR_NOT_FOUND, "It cannot be read: %s.", g_strerror(errno));

    size_t room = (MAX_PAGE_MIB << 20) + 1;
    char *bytes = g_malloc(room);
    size_t length = fread(bytes, 1, room, file);
    fclose(file);
    return g_bytes_new_take(bytes, length);
}

static bool import_file(const struct page_import *run, const char *path, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *source = g_utf8_make_valid(whole, -1);
    g_autoptr(GBytes) content = read_start(path, error);
    g_autoptr(json_object) reading = content ? page_read_file(content, NULL, source, error) : NULL;
    g_autoptr(json_object) saved =
        reading ? db_call(run->fetch.db, "select admin.save_page_file($1, $2)",
                          DB_ARGS(source, json_dump(reading)), error)
                : NULL;

    json_object_array_add(run->sources, json_object_new_string(source));
    if (saved)
        run->fetch.hear(source, json_get_text(saved, "outcome"), NULL, run->fetch.data);
    return saved;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A browser saves a page's frames and scripts beside it, in a folder named NAME_files. */
static void find_pages(const char *folder, GPtrArray *paths)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || g_str_has_suffix(name, "_files") || g_str_equal(name, "robots.txt"))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && page_format_of_name(name))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            find_pages(path, paths);
    }
}

static bool import_folder(const struct page_import *run, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool has_read = false;

    find_pages(folder, paths);
    g_ptr_array_sort(paths, compare_paths);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) failure = NULL;
        if (import_file(run, paths->pdata[i], &failure))
            has_read = true;
        else if (error_is_refusal(failure) && failure->code != ERROR_CONFLICT)
            run->fetch.hear(paths->pdata[i], NULL, failure, run->fetch.data);
        else
            return fail(error, failure->code, "%s", failure->message);
    }
    return has_read || fail(error, ERROR_UNREADABLE,
                            "It holds no HTML, Markdown, text or PDF file that can be read.");
}

bool page_import(const struct page_import *run, const char *place, GError **error)
{
    if (strstr(place, "://"))
        return import_address(run, place, error);
    return (g_file_test(place, G_FILE_TEST_IS_DIR) ? import_folder : import_file)(run, place,
                                                                                  error);
}
