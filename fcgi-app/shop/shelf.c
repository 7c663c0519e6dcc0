#include "shop/shelf.h"

#include <unistd.h>

#include "search/shelving.h"

#define STORED_AT_ONCE 2048
#define ENCODED_AT_ONCE 32 /* the least that common servers allow in one request */
#define MOST_AWAITED 5000
#define AWAIT_STEP_US 40000
#define STALL_US (5 * G_TIME_SPAN_SECOND)

const char *const shelf_names[SHELF_COUNT] = {"texts", "products"};

char *shelf_path(const Settings *settings, json_object *state)
{
    g_autofree char *folder = settings_cache(settings->index_dir, "index");

    return g_build_filename(folder, json_get_text(state, "file"), NULL);
}

bool shelf_is_current(const Index *index, json_object *state, const struct meanings *meanings)
{
    return index && index->head->stamp.version == json_get_int(state, "version") &&
           index->head->stamp.model == meanings_model_hash(meanings);
}

struct reading {
    IndexWriter *writer;
    void (*shelve)(IndexWriter *writer, json_object *source);
};

static void read_source(const struct db_row *row, void *data)
{
    const struct reading *reading = data;
    g_autoptr(json_object) source = json_parse(row->values[0], -1, NULL);

    if (source)
        reading->shelve(reading->writer, source);
}

/* Only a server's answer tells how long its vectors are. While it gives none, they are 0 long. */
static guint32 find_width(const struct meanings *meanings, const Index *previous)
{
    if (!meanings_model(meanings))
        return 0;
    if (previous && previous->head->stamp.model == meanings_model_hash(meanings) &&
        previous->head->stamp.width > 0)
        return previous->head->stamp.width;

    g_autoptr(GBytes) sample = meanings_of_one(meanings, "shop", NULL);

    return vector_of(sample).width;
}

Index *shelf_build(const struct shelver *shelver, json_object *state, const Index *previous,
                   int file, GError **error)
{
    g_autoptr(IndexWriter) writer = index_writer_new();
    bool is_texts = shelver->shelf == SHELF_TEXTS;
    struct index_stamp stamp = {json_get_int(state, "version"),
                                meanings_model_hash(&shelver->meanings),
                                find_width(&shelver->meanings, previous)};

    if (db_each(shelver->db,
                is_texts ? "select jobs.shelved_texts()" : "select jobs.shelved_products()",
                DB_NO_ARGS, read_source,
                &(struct reading){writer, is_texts ? shelve_text : shelve_product}, error))
        return index_writer_finish(writer, stamp, previous, file, error);
    close(file);
    return NULL;
}

/* The units that have no vector. Names and questions come first: they find the most. */
static GArray *find_unencoded(const Index *index)
{
    GArray *units = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (int is_sentence = 0; is_sentence <= 1 && index->head->stamp.width > 0; is_sentence++)
        for (guint32 unit = 0; unit < index->head->unit_count; unit++)
            if (index->scales[unit] == 0 &&
                (index->units[unit].kind >= UNIT_SENTENCE) == is_sentence)
                g_array_append_val(units, unit);
    return units;
}

guint32 shelf_count_unencoded(const Index *index)
{
    g_autoptr(GArray) units = find_unencoded(index);

    return units->len;
}

static const char *digest_of(const Index *index, guint32 unit, char digits[DB_DIGITS_SIZE])
{
    return db_digits((gint64)index->units[unit].digest, digits);
}

/* As an array for PostgreSQL. With no `units`, of the index's first `count`. */
static char *list_digests(const Index *index, const guint32 *units, size_t count)
{
    GString *list = g_string_new("{");
    char digits[DB_DIGITS_SIZE];

    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "",
                               digest_of(index, units ? units[i] : i, digits));
    return g_string_free(g_string_append_c(list, '}'), FALSE);
}

static void keep_stored(const struct db_row *row, void *stored)
{
    gsize size;
    guchar *bytes = g_base64_decode(row->values[1], &size);

    g_hash_table_insert(stored, g_strdup(row->values[0]), g_bytes_new_take(bytes, size));
}

static bool take_stored(const struct shelver *self, Index *index, const guint32 *units,
                        size_t count, GError **error)
{
    g_autofree char *digests = list_digests(index, units, count);
    g_autoptr(GHashTable) stored =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    char digits[DB_DIGITS_SIZE];
    bool is_well =
        db_each(self->db, "select * from jobs.stored_vectors($1, $2, $3)",
                DB_ARGS(shelf_names[self->shelf], meanings_model(&self->meanings), digests),
                keep_stored, stored, error);

    for (size_t i = 0; is_well && i < count; i++) {
        GBytes *packed = g_hash_table_lookup(stored, digest_of(index, units[i], digits));

        is_well = index_set_vector(index, units[i], vector_of(packed), error);
    }
    return is_well;
}

static bool encode(const struct shelver *self, Index *index, const guint32 *units, size_t count,
                   GError **error)
{
    g_autoptr(json_object) texts = json_object_new_array();
    g_autoptr(json_object) encoded = json_object_new_object();
    char digits[DB_DIGITS_SIZE];

    for (size_t i = 0; i < count; i++) {
        g_autofree char *text = index_read_unit(index, units[i]);

        json_object_array_add(texts, json_object_new_string(text));
    }

    g_autoptr(GPtrArray) packed = meanings_of(&self->meanings, texts, error);

    for (size_t i = 0; packed && i < count; i++) {
        struct vector vector = vector_of(packed->pdata[i]);
        g_autofree char *base64 = g_base64_encode((const guchar *)vector.values, vector.width);

        if (vector.width != index->head->stamp.width)
            return fail(
                error, ERROR_UNAVAILABLE,
                "The embeddings server has another model now. Name it in EMBEDDINGS_MODEL.");
        if (!index_set_vector(index, units[i], vector, error))
            return false;
        json_set_text(encoded, digest_of(index, units[i], digits), base64);
    }
    return packed && db_run(self->db, "select jobs.store_vectors($1, $2, $3)",
                            DB_ARGS(shelf_names[self->shelf], meanings_model(&self->meanings),
                                    json_dump(encoded)),
                            error);
}

static bool encode_some(const struct shelver *self, Index *index, const guint32 *units,
                        size_t count, gint64 until, GError **error)
{
    guint32 batch[ENCODED_AT_ONCE];

    if (!take_stored(self, index, units, count, error))
        return false;
    for (size_t next = 0; next < count && g_get_monotonic_time() < until;) {
        size_t size = 0;

        for (; next < count && size < ENCODED_AT_ONCE; next++)
            if (index->scales[units[next]] == 0)
                batch[size++] = units[next];
        if (size > 0 && !encode(self, index, batch, size, error))
            return false;
    }
    return true;
}

bool shelf_encode(const struct shelver *shelver, Index *index, gint64 until, GError **error)
{
    g_autoptr(GArray) units = find_unencoded(index);

    for (guint done = 0; done < units->len && g_get_monotonic_time() < until;
         done += STORED_AT_ONCE)
        if (!encode_some(shelver, index, &g_array_index(units, guint32, done),
                         MIN(units->len - done, STORED_AT_ONCE), until, error))
            return false;
    return units->len == 0 || index_find_centre(index, error);
}

bool shelf_report(const struct shelver *shelver, const Index *index, gint64 read_at, GError **error)
{
    const char *name = shelf_names[shelver->shelf];
    guint32 units = index->head->unit_count;
    g_autoptr(json_object) reply =
        db_call(shelver->db, "select jobs.report_shelf($1, $2, $3, $4, $5)",
                DB_ARGS(name, DB_INT(index->head->stamp.version),
                        DB_INT((g_get_monotonic_time() - read_at) / 1000), DB_INT(units),
                        DB_INT(shelf_count_unencoded(index))),
                error);

    /* A text that is taken out is often put back, so a few spare vectors are left. */
    if (json_get_int(reply, "spare") <= MAX(units, STORED_AT_ONCE) || index->head->stamp.width == 0)
        return reply != NULL;

    g_autofree char *digests = list_digests(index, NULL, units);

    return db_run(shelver->db, "select jobs.keep_vectors($1, $2, $3)",
                  DB_ARGS(name, meanings_model(&shelver->meanings), digests), error);
}

void shelf_await(Db *db, int patience_s, void (*show)(gint64 left))
{
    gint64 until = g_get_monotonic_time() + patience_s * G_TIME_SPAN_SECOND;
    gint64 last_left = -1, stalls_at = until;
    g_autofree char *since = NULL;

    while (g_get_monotonic_time() < MIN(until, stalls_at)) {
        g_autoptr(json_object) progress =
            db_call(db, "select common.search_progress($1)", DB_ARGS(since), NULL);
        gint64 left = json_get_int(progress, "unencoded");
        bool is_read = json_get_bool(progress, "is_read");

        if (is_read && left != last_left && show)
            show(left);
        if (!json_get_bool(progress, "is_running") ||
            (is_read && (left == 0 || left > MOST_AWAITED)))
            return;
        if (is_read && left != last_left) {
            last_left = left;
            stalls_at = g_get_monotonic_time() + STALL_US;
        }
        since = since ?: g_strdup(json_get_text(progress, "now"));
        g_usleep(AWAIT_STEP_US);
    }
}
