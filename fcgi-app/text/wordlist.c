#include "text/wordlist.h"

#include <string.h>

#include "base/share.h"

#define FOLDER "data/words"
#define LONGEST_PHRASE 4 /* in words */

struct group {
    const char *name;
    GPtrArray *phrases;
    GHashTable *members;
};

struct list {
    GHashTable *groups;      /* by name */
    GHashTable *first_group; /* by phrase */
};

static struct group *open_group(struct list *list, const char *name)
{
    struct group *group = g_new(struct group, 1);

    *group = (struct group){name, g_ptr_array_new_null_terminated(1, NULL, TRUE),
                            g_hash_table_new(g_str_hash, g_str_equal)};
    g_hash_table_insert(list->groups, (char *)name, group);
    return group;
}

static void add_phrases(struct list *list, struct group *group, char *line)
{
    for (char *phrase; (phrase = strsep(&line, ","));) {
        if (!*g_strstrip(phrase))
            continue;
        g_ptr_array_add(group->phrases, phrase);
        g_hash_table_add(group->members, phrase);
        if (!g_hash_table_contains(list->first_group, phrase))
            g_hash_table_insert(list->first_group, phrase, group);
    }
}

/* The names and phrases point into the file's text, which is cut in place and never freed. */
static struct list *read_list(const char *file)
{
    g_autofree char *path = g_build_filename(FOLDER, file, NULL);
    g_autoptr(GError) error = NULL;
    char *text = share_read(path, &error);
    struct list *list = g_new(struct list, 1);
    struct group *group = NULL;

    if (!text)
        g_error("%s", error->message);
    list->groups = g_hash_table_new(g_str_hash, g_str_equal);
    list->first_group = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *line; (line = strsep(&text, "\n"));) {
        if (*line == '[' && strchr(line, ']'))
            group = open_group(list, strsep(&line, "]") + 1);
        if (group && !g_str_has_prefix(line, "# "))
            add_phrases(list, group, line);
    }
    return list;
}

/* All at once, so that the supervisor has read every list and its workers share them. */
static void *read_lists(void *unused G_GNUC_UNUSED)
{
    g_autofree char *path = share_path(FOLDER);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GHashTable *lists = g_hash_table_new(g_str_hash, g_str_equal);

    for (const char *file; folder && (file = g_dir_read_name(folder));)
        if (*file != '.' && g_str_has_suffix(file, ".txt"))
            g_hash_table_insert(lists, g_strndup(file, strlen(file) - strlen(".txt")),
                                read_list(file));
    return lists;
}

static const struct list *find_list(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    const struct list *list = g_hash_table_lookup(g_once(&once, read_lists, NULL), name);

    if (!list)
        g_error("Cannot read %s/%s.txt", share_path(FOLDER), name);
    return list;
}

static const struct group *find_group(const char *list, const char *name)
{
    const struct group *group = g_hash_table_lookup(find_list(list)->groups, name);

    if (!group)
        g_error("data/words/%s.txt has no group [%s]", list, name);
    return group;
}

bool wordlist_has(const char *list, const char *group, const char *phrase)
{
    return g_hash_table_contains(find_group(list, group)->members, phrase);
}

const char *wordlist_group_of(const char *list, const char *phrase)
{
    const struct group *group = g_hash_table_lookup(find_list(list)->first_group, phrase);

    return group ? group->name : NULL;
}

const char *const *wordlist_phrases(const char *list, const char *group)
{
    return (const char *const *)find_group(list, group)->phrases->pdata;
}

int wordlist_match(const char *list, const char *group, char **words)
{
    GHashTable *phrases = group ? find_group(list, group)->members : find_list(list)->first_group;
    g_autoptr(GString) phrase = g_string_new(NULL);
    int longest = 0;

    for (int i = 0; i < LONGEST_PHRASE && words[i]; i++) {
        g_string_append(g_string_append(phrase, i ? " " : ""), words[i]);
        if (g_hash_table_contains(phrases, phrase->str))
            longest = i + 1;
    }
    return longest;
}

bool wordlist_occurs(const char *list, const char *group, char **words)
{
    while (*words && !wordlist_match(list, group, words))
        words++;
    return *words != NULL;
}

const char *wordlist_expand(const char *list, const char *text, const char *separator)
{
    g_autoptr(GString) out = g_string_new(NULL);

    for (const char *mark; (mark = strstr(text, "${")); text = strchr(mark, '}') + 1) {
        g_autofree char *group = g_strndup(mark + 2, strcspn(mark + 2, "}"));
        g_autofree char *phrases = g_strjoinv(separator, (char **)wordlist_phrases(list, group));

        g_string_append(g_string_append_len(out, text, mark - text), phrases);
    }
    return g_intern_string(g_string_append(out, text)->str);
}
