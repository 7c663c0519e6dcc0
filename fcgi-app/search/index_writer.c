#include "search/index_writer.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "search/terms.h"
#include "search/wording.h"
#include "text/words.h"

struct index_writer {
    GArray *sources, *units;
    GString *texts;
    GHashTable *postings; /* a term to its GArray of postings */
    GHashTable *words;    /* a word to that array of its stem, which spares stemming it again */
    guint32 block, heading;
};

IndexWriter *index_writer_new(void)
{
    IndexWriter *self = g_new0(IndexWriter, 1);

    self->sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    self->units = g_array_new(FALSE, FALSE, sizeof(struct unit));
    self->texts = g_string_new_len("", 1);
    self->postings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    self->words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void index_writer_free(IndexWriter *writer)
{
    g_array_unref(writer->sources);
    g_array_unref(writer->units);
    g_string_free(writer->texts, TRUE);
    g_hash_table_unref(writer->postings);
    g_hash_table_unref(writer->words);
    g_free(writer);
}

guint32 index_writer_keep(IndexWriter *writer, const char *text)
{
    guint32 offset = writer->texts->len;

    if (!text || !*text)
        return 0;
    g_string_append_len(writer->texts, text, (gssize)strlen(text) + 1);
    return offset;
}

static struct source *last_source(IndexWriter *self)
{
    return &g_array_index(self->sources, struct source, self->sources->len - 1);
}

struct source *index_writer_begin_source(IndexWriter *writer, enum source_kind kind,
                                         const char *key, const char *title, const char *url)
{
    struct source source = {kind, .first_unit = writer->units->len, .end_unit = writer->units->len,
                            .least_price = NAN, .most_price = NAN};

    source.key = index_writer_keep(writer, key);
    source.title = index_writer_keep(writer, title);
    source.url = index_writer_keep(writer, url);
    g_array_append_val(writer->sources, source);
    index_writer_begin_block(writer, NULL);
    return last_source(writer);
}

void index_writer_begin_block(IndexWriter *writer, const char *heading)
{
    writer->block++;
    if (g_strcmp0(heading, writer->texts->str + writer->heading) != 0)
        writer->heading = index_writer_keep(writer, heading);
}

static GArray *postings_of(IndexWriter *self, guint32 term)
{
    GArray *postings = g_hash_table_lookup(self->postings, GUINT_TO_POINTER(term));

    if (!postings) {
        postings = g_array_new(FALSE, FALSE, sizeof(guint32));
        g_hash_table_insert(self->postings, GUINT_TO_POINTER(term), postings);
    }
    return postings;
}

/* Files the last unit under each word of the text, once. Returns the number of words. */
static guint32 post(IndexWriter *self, const char *text, guint32 flags)
{
    g_auto(GStrv) words = words_split(text);
    guint32 unit = self->units->len - 1, count = 0;

    for (; words[count]; count++) {
        GArray *postings = g_hash_table_lookup(self->words, words[count]);

        if (!postings) {
            postings_of(self, term_of_spelling(words[count]));
            postings = postings_of(self, term_of(words[count]));
            g_hash_table_insert(self->words, g_strdup(words[count]), postings);
        }
        if (postings->len == 0 ||
            (g_array_index(postings, guint32, postings->len - 1) & ~POSTING_IN_HEADING) != unit)
            g_array_append_vals(postings, &(guint32){unit | flags}, 1);
    }
    return count;
}

static guint64 digest_of(const char *heading, const char *text)
{
    g_autofree char *whole = index_unit_text(heading, text);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    guint64 digest[2];

    g_checksum_update(sum, (const guchar *)whole, -1);
    g_checksum_get_digest(sum, (guint8 *)digest, &(gsize){sizeof digest});
    return digest[0];
}

void index_writer_add(IndexWriter *writer, enum unit_kind kind, const char *text)
{
    struct unit unit = {.digest = digest_of(writer->texts->str + writer->heading, text),
                        .kind = kind,
                        .source = writer->sources->len - 1,
                        .block = writer->block,
                        .heading = writer->heading};

    unit.text = index_writer_keep(writer, text);
    g_array_append_val(writer->units, unit);
    g_array_index(writer->units, struct unit, last_source(writer)->end_unit++).word_count =
        post(writer, text, 0);
    index_writer_add_words(writer, writer->texts->str + writer->heading);
}

void index_writer_add_words(IndexWriter *writer, const char *text)
{
    post(writer, text, POSTING_IN_HEADING);
}

void index_writer_add_code(IndexWriter *writer, const char *text)
{
    postings_of(writer, term_of_code(text));
}

static void *cannot_write(int cause, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE, "Cannot write the search index: %s.", g_strerror(cause));
}

/* Writes to the file what `part` of the mapped index is to hold. A full disk is then an error. */
static bool put(const Index *index, const void *part, const void *data, size_t size, GError **error)
{
    off_t at = (const char *)part - (const char *)index->head;

    for (ssize_t written; size > 0; size -= written, at += written) {
        if ((written = pwrite(index->file, data, size, at)) < 0)
            return cannot_write(errno, error);
        data = (const char *)data + written;
    }
    return true;
}

static int by_hash(const void *a, const void *b)
{
    guint32 first = ((const struct index_term *)a)->hash;
    guint32 second = ((const struct index_term *)b)->hash;

    return (first > second) - (first < second);
}

static void gather_terms(IndexWriter *self, GArray *terms, GArray *postings)
{
    GHashTableIter each;
    void *hash;

    g_hash_table_iter_init(&each, self->postings);
    while (g_hash_table_iter_next(&each, &hash, NULL))
        g_array_append_vals(terms, &(struct index_term){GPOINTER_TO_UINT(hash)}, 1);
    g_array_sort(terms, by_hash);
    for (guint i = 0; i < terms->len; i++) {
        struct index_term *term = &g_array_index(terms, struct index_term, i);
        GArray *own = postings_of(self, term->hash);

        term->first_posting = postings->len;
        g_array_append_vals(postings, own->data, own->len);
    }
    g_array_append_vals(terms, &(struct index_term){.first_posting = postings->len}, 1);
}

static bool inherit_vectors(Index *index, const Index *previous, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);

    if (!previous || previous->head->stamp.model != index->head->stamp.model)
        return true;
    for (guint32 unit = 0; unit < previous->head->unit_count; unit++)
        if (previous->scales[unit] != 0)
            g_hash_table_add(known, (void *)&previous->units[unit].digest);
    for (guint32 unit = 0; unit < index->head->unit_count; unit++) {
        /* The digest is a unit's first member. */
        const struct unit *same = g_hash_table_lookup(known, &index->units[unit].digest);

        if (same &&
            !index_set_vector(index, unit, index_vector(previous, same - previous->units), error))
            return false;
    }
    return index_find_centre(index, error);
}

/* `index` need have no more than its head and terms, which tell how rare a word is. */
static void word_phrasings(IndexWriter *self, const Index *index, GArray *features)
{
    for (guint i = 0; i < self->units->len; i++) {
        struct unit *unit = &g_array_index(self->units, struct unit, i);
        g_auto(GStrv) words =
            unit->kind == UNIT_PHRASING ? words_split(self->texts->str + unit->text) : NULL;

        unit->wording = features->len;
        if (words)
            wording_add(features, (const char *const *)words, index);
    }
}

Index *index_writer_finish(IndexWriter *writer, struct index_stamp stamp, const Index *previous,
                           int file, GError **error)
{
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(struct index_term));
    g_autoptr(GArray) postings = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) features = g_array_new(FALSE, FALSE, sizeof(struct feature));

    gather_terms(writer, terms, postings);

    const GArray *sources = writer->sources, *units = writer->units;
    struct index_head head = {
        INDEX_FORMAT,      0, stamp, sources->len, units->len, terms->len - 1, postings->len,
        writer->texts->len};

    word_phrasings(
        writer, &(Index){&head, .terms = (void *)terms->data, .postings = (void *)postings->data},
        features);
    head.feature_count = features->len;
    head.size = index_lay_out(&(Index){0}, &head);

    bool is_begun =
        pwrite(file, &head, sizeof head, 0) > 0 && ftruncate(file, (off_t)head.size) == 0;
    int cause = errno;
    g_autoptr(Index) index = index_map(file);

    if (!index)
        return cannot_write(is_begun ? ENOMEM : cause, error);
    if (!put(index, index->units, units->data, units->len * sizeof(struct unit), error) ||
        !put(index, index->sources, sources->data, sources->len * sizeof(struct source), error) ||
        !put(index, index->terms, terms->data, terms->len * sizeof(struct index_term), error) ||
        !put(index, index->postings, postings->data, postings->len * sizeof(guint32), error) ||
        !put(index, index->features, features->data, features->len * sizeof(struct feature),
             error) ||
        !put(index, index->texts, writer->texts->str, writer->texts->len, error) ||
        !inherit_vectors(index, previous, error))
        return NULL;
    return g_steal_pointer(&index);
}

Index *index_new_empty(GError **error)
{
    g_autoptr(IndexWriter) writer = index_writer_new();

    return index_writer_finish(writer, (struct index_stamp){0}, NULL,
                               memfd_create("index", MFD_CLOEXEC), error);
}

bool index_set_vector(Index *index, guint32 unit, struct vector vector, GError **error)
{
    if (vector.width != index->head->stamp.width)
        return true;
    return put(index, index_vector(index, unit).values, vector.values, vector.width, error) &&
           put(index, &index->scales[unit], &vector.scale, sizeof vector.scale, error);
}

bool index_find_centre(Index *index, GError **error)
{
    guint32 width = index->head->stamp.width, count = 0;
    g_autofree float *centre = g_new0(float, width);

    for (guint32 unit = 0; unit < index->head->unit_count; unit++) {
        struct vector vector = index_vector(index, unit);

        if (index->units[unit].kind != UNIT_PHRASING || vector.scale == 0)
            continue;
        for (guint32 d = 0; d < width; d++)
            centre[d] += vector.scale * (float)vector.values[d];
        count++;
    }
    /* The mean of a few is too like each of them, so it is drawn towards zero. */
    for (guint32 d = 0; d < width; d++)
        centre[d] /= (float)count + 20;
    return put(index, index->centre, centre, width * sizeof *centre, error);
}
