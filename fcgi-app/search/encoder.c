#include "search/encoder.h"

#include "search/bert/wordpiece.h"
#include "search/vector.h"

/* The time grows with the length, and the start of a text says what it is about. */
#define MOST_PIECES 128
#define MOST_QUESTION_PIECES 48
#define MOST_REMEMBERED 16

enum {
    VOCABULARY,
    EMBEDDER,
    RERANKER
};

const struct model_file model_files[] = {
    [VOCABULARY] = {"sentence-transformers", ENCODER_NAME, "vocab.txt", 231508,
                    "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
    [EMBEDDER] = {"sentence-transformers", ENCODER_NAME, "model.safetensors", 90868376,
                  "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
    [RERANKER] = {"cross-encoder", "ms-marco-MiniLM-L6-v2", "model.safetensors", 90870598,
                  "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
    {0},
};

struct encoder {
    Wordpiece *wordpiece;
    Bert *embedder, *reranker;
};

static char *path_of(const char *folder, int file)
{
    return g_build_filename(folder, model_files[file].model, model_files[file].name, NULL);
}

Encoder *encoder_open(const char *folder, GError **error)
{
    g_autoptr(Encoder) self = g_new0(Encoder, 1);
    g_autofree char *vocabulary = path_of(folder, VOCABULARY);
    g_autofree char *embedder = path_of(folder, EMBEDDER);
    g_autofree char *reranker = path_of(folder, RERANKER);

    if (!(self->embedder = bert_open(embedder, false, error)) ||
        !(self->reranker = bert_open(reranker, true, error)) ||
        !(self->wordpiece = wordpiece_open(vocabulary, error)))
        return NULL;
    return g_steal_pointer(&self);
}

void encoder_free(Encoder *encoder)
{
    if (!encoder)
        return;
    wordpiece_free(encoder->wordpiece);
    bert_free(encoder->embedder);
    bert_free(encoder->reranker);
    g_free(encoder);
}

/* Adds a text and a separator to the `count` pieces so far, up to `limit`. Returns the new count.
 */
static size_t add_text(const Encoder *self, const char *text, int *pieces, size_t count,
                       size_t limit)
{
    count += wordpiece_cut(self->wordpiece, text, pieces + count, limit - count - 1);
    pieces[count] = PIECE_SEPARATOR;
    return count + 1;
}

static GBytes *embed(const Encoder *self, const char *text)
{
    int pieces[MOST_PIECES] = {PIECE_START};
    float mean[ENCODER_WIDTH];

    bert_mean(self->embedder, pieces, add_text(self, text, pieces, 1, MOST_PIECES), mean);
    return vector_pack(mean, ENCODER_WIDTH);
}

/* One turn asks about the same words several times, so each thread remembers its last few. */
GBytes *encoder_embed(const Encoder *encoder, const char *text)
{
    static GPrivate kept = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *recent = g_private_get(&kept);

    if (!recent || g_hash_table_size(recent) == MOST_REMEMBERED) {
        recent =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
        g_private_replace(&kept, recent);
    }
    if (!g_hash_table_contains(recent, text))
        g_hash_table_insert(recent, g_strdup(text), embed(encoder, text));
    return g_bytes_ref(g_hash_table_lookup(recent, text));
}

float encoder_rerank(const Encoder *encoder, const char *question, const char *passage)
{
    int pieces[MOST_PIECES] = {PIECE_START};
    size_t count = add_text(encoder, question, pieces, 1, MOST_QUESTION_PIECES);

    return bert_score(encoder->reranker, pieces,
                      add_text(encoder, passage, pieces, count, MOST_PIECES));
}

bool encoder_knows_word(const Encoder *encoder, const char *word)
{
    return wordpiece_has(encoder->wordpiece, word);
}
