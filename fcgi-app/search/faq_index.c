/* Ranks FAQ entries with a classifier trained on all that they say. */
#include "search/faq_index.h"

#include <math.h>

#include "search/classifier.h"
#include "search/meanings.h"

#define CONFIDENT_SCORE 0.25F

struct entry {
    const char *id, *question, *answer;
};

struct faq_index {
    size_t count;
    struct entry *entries;
    GStringChunk *texts;
    Classifier *classifier;
    Meanings *meanings; /* may be NULL */
};

static void add_phrase(GArray *phrases, const char *text, guint label)
{
    if (text)
        g_array_append_vals(phrases, &(struct phrase){text, label}, 1);
}

static const char *keep(FaqIndex *index, json_object *entry, const char *key)
{
    const char *text = json_get_text(entry, key);

    return g_string_chunk_insert(index->texts, text ? text : "");
}

FaqIndex *faq_index_new(json_object *entries)
{
    FaqIndex *index = g_new0(FaqIndex, 1);
    g_autoptr(GArray) phrases = g_array_new(FALSE, FALSE, sizeof(struct phrase));

    index->count = json_length(entries);
    index->entries = g_new(struct entry, index->count);
    index->texts = g_string_chunk_new(4096);
    JSON_FOREACH (entry, entries) {
        index->entries[entry_index] = (struct entry){
            keep(index, entry, "id"), keep(index, entry, "question"), keep(index, entry, "answer")};
        add_phrase(phrases, json_get_text(entry, "question"), entry_index);
        add_phrase(phrases, json_get_text(entry, "answer"), entry_index);
        JSON_FOREACH (example, json_get(entry, "examples"))
            add_phrase(phrases, json_object_get_string(example), entry_index);
        JSON_FOREACH (keyword, json_get(entry, "keywords"))
            add_phrase(phrases, json_object_get_string(keyword), entry_index);
    }
    index->classifier = classifier_new((void *)phrases->data, phrases->len, index->count);
    index->meanings = meanings_new(entries);
    return index;
}

void faq_index_free(FaqIndex *index)
{
    classifier_free(index->classifier);
    meanings_free(index->meanings);
    g_string_chunk_free(index->texts);
    g_free(index->entries);
    g_free(index);
}

bool faq_index_has_embeddings(const FaqIndex *index)
{
    return index->meanings != NULL;
}

static json_object *to_result(const struct entry *entry, float score)
{
    json_object *result =
        json_texts("id", entry->id, "question", entry->question, "answer", entry->answer, NULL);

    json_set_double(result, "score", score);
    return result;
}

json_object *faq_index_search(const FaqIndex *index, const char *query, const GArray *embedding,
                              size_t limit)
{
    g_autofree float *scores = g_new(float, index->count);
    json_object *reply = json_object_new_object(), *results = json_object_new_array();

    classifier_score(index->classifier, query, scores);
    if (embedding && index->meanings)
        meanings_blend(index->meanings, embedding, scores);
    while (json_length(results) < MIN(limit, index->count)) {
        size_t best = 0;

        for (size_t i = 1; i < index->count; i++)
            if (scores[i] > scores[best])
                best = i;
        if (scores[best] <= 0)
            break;
        json_object_array_add(results, to_result(&index->entries[best], scores[best]));
        scores[best] = 0;
    }
    json_set(reply, "results", results);
    json_set_bool(reply, "confident",
                  json_get_double(json_at(results, 0), "score") >= CONFIDENT_SCORE);
    return reply;
}
