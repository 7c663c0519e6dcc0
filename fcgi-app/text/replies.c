#include "text/replies.h"

#include <string.h>

#include "base/log.h"
#include "base/share.h"
#include "base/text.h"

#define FOLDER "data/replies/en"
#define MAX_NESTING 4

static bool read_file(const char *path, GHashTable *sentences, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;

    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &cause);

    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group && !cause; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);

        for (char **key = keys; *key && !cause; key++)
            g_hash_table_insert(sentences, g_strconcat(*group, ".", *key, NULL),
                                g_key_file_get_string(file, *group, *key, &cause));
    }
    return !cause || fail(error, ERROR_INTERNAL, "%s: %s", path, cause->message);
}

static void *read_folder(void *error)
{
    g_autoptr(GHashTable) sentences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *folder = share_path(FOLDER);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_suffix(name, ".ini") && !read_file(path, sentences, error))
            return NULL;
    }
    return dir ? g_steal_pointer(&sentences) : NULL;
}

/* Never changed once read, so every worker shares the one copy. */
static GHashTable *all_sentences(GError **error)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, read_folder, error);
}

bool replies_load(GError **error)
{
    return all_sentences(error) != NULL;
}

static const char *sentence_of(const char *key)
{
    GHashTable *sentences = all_sentences(NULL);

    return sentences ? g_hash_table_lookup(sentences, key) : NULL;
}

bool replies_has(const char *key)
{
    return sentence_of(key) != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING. */
static void fill(GString *out, const char *key, json_object *facts, int depth)
{
    const char *rest = sentence_of(key), *open, *close;

    if (!rest || depth > MAX_NESTING) {
        log_error("%s has no usable sentence \"%s\".", FOLDER, key);
        return;
    }
    for (; (open = strchr(rest, '{')) && (close = strchr(open, '}')); rest = close + 1) {
        g_autofree char *name = g_strndup(open + 1, close - open - 1);

        g_string_append_len(out, rest, open - rest);
        if (strchr(name, '.'))
            fill(out, name, facts, depth + 1);
        else
            text_append_literal(out, json_object_get_string(json_get(facts, name)) ?: "");
    }
    g_string_append(out, rest);
}

void replies_add(GString *out, const char *key, json_object *facts)
{
    fill(out, key, facts, 0);
}

char *replies_text(const char *key, json_object *facts)
{
    GString *text = g_string_new(NULL);

    replies_add(text, key, facts);
    return g_string_free(text, FALSE);
}
