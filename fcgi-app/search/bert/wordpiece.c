#include "search/bert/wordpiece.h"

#define LONGEST_WORD 100

struct wordpiece {
    char *lines;
    GHashTable *ids; /* a piece, which starts with ## if it continues a word, to its id + 1 */
};

Wordpiece *wordpiece_open(const char *path, GError **error)
{
    Wordpiece *self = g_new0(Wordpiece, 1);
    char *rest = NULL;
    int count = 0;

    self->ids = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_file_get_contents(path, &self->lines, NULL, NULL))
        for (char *line = self->lines; (line = strtok_r(line, "\r\n", &rest)); line = NULL)
            g_hash_table_insert(self->ids, line, GINT_TO_POINTER(++count));
    if (count == PIECE_COUNT)
        return self;
    wordpiece_free(self);
    return fail(error, ERROR_UNREADABLE, "%s is missing, or is not BERT's vocabulary.", path);
}

void wordpiece_free(Wordpiece *wordpiece)
{
    if (!wordpiece)
        return;
    g_hash_table_unref(wordpiece->ids);
    g_free(wordpiece->lines);
    g_free(wordpiece);
}

bool wordpiece_has(const Wordpiece *wordpiece, const char *word)
{
    return g_hash_table_contains(wordpiece->ids, word);
}

/* The id of the longest piece at `*at`, which moves past it; or -1. */
static int longest_piece(const Wordpiece *self, const GString *word, size_t *at)
{
    g_autoptr(GString) piece = g_string_new(*at > 0 ? "##" : "");
    size_t prefix = piece->len;

    for (g_string_append(piece, word->str + *at); piece->len > prefix;
         g_string_truncate(piece, piece->len - 1)) {
        int id = GPOINTER_TO_INT(g_hash_table_lookup(self->ids, piece->str)) - 1;

        if (id >= 0) {
            *at += piece->len - prefix;
            return id;
        }
    }
    return -1;
}

/* Appends the word's pieces and empties it. A word with any unknown part is unknown as a whole. */
static void end_word(const Wordpiece *self, GString *word, GArray *ids)
{
    guint before = ids->len;

    for (size_t at = 0; at < word->len;) {
        int id = word->len <= LONGEST_WORD ? longest_piece(self, word, &at) : -1;

        if (id < 0) {
            g_array_set_size(ids, before);
            id = PIECE_UNKNOWN;
            at = word->len;
        }
        g_array_append_val(ids, id);
    }
    g_string_truncate(word, 0);
}

static bool stands_alone(gunichar c)
{
    if (c < 0x80)
        return g_ascii_ispunct(c);
    return g_unichar_get_script(c) == G_UNICODE_SCRIPT_HAN ||
           (g_unichar_type(c) >= G_UNICODE_CONNECT_PUNCTUATION &&
            g_unichar_type(c) <= G_UNICODE_OPEN_PUNCTUATION);
}

static bool is_ignored(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);

    return type == G_UNICODE_NON_SPACING_MARK || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_CONTROL;
}

size_t wordpiece_cut(const Wordpiece *wordpiece, const char *text, int *ids, size_t room)
{
    g_autofree char *decomposed = g_utf8_normalize(text, -1, G_NORMALIZE_NFD);
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GArray) found = g_array_sized_new(FALSE, FALSE, sizeof(int), room + 1);

    for (const char *at = decomposed; at && *at && found->len < room; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (g_unichar_isspace(c) || stands_alone(c))
            end_word(wordpiece, word, found);
        if (!g_unichar_isspace(c) && !is_ignored(c))
            g_string_append_unichar(word, g_unichar_tolower(c));
        if (stands_alone(c))
            end_word(wordpiece, word, found);
    }
    end_word(wordpiece, word, found);
    memcpy(ids, found->data, MIN(found->len, room) * sizeof *ids);
    return MIN(found->len, room);
}
