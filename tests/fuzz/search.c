/* Any text can be an entry, a product, a question, or an embeddings server's reply. */
#include <stdint.h>
#include <sys/mman.h>

#include "clients/embeddings.h"
#include "search/excerpt.h"
#include "search/grouping.h"
#include "search/naming.h"
#include "search/places.h"
#include "search/ranking.h"
#include "search/shelving.h"
#include "search/variants.h"

static Index *index_lines(char **lines, void (*shelve)(IndexWriter *, json_object *))
{
    g_autoptr(IndexWriter) writer = index_writer_new();

    for (char **line = lines; *line && line[1]; line++) {
        g_autoptr(json_object) source = json_texts("question", *line, "answer", line[1], "title",
                                                   *line, "description", line[1], NULL);
        shelve(writer, source);
    }
    return index_writer_finish(writer, (struct index_stamp){0}, NULL, memfd_create("fuzz", 0),
                               NULL);
}

static void choose_among_lines(Query *query, char **lines)
{
    g_autoptr(json_object) variants = json_object_new_array();

    for (char **line = lines; *line; line++) {
        json_object *variant = json_object_new_object();

        json_set(variant, "options", json_object_new_array());
        json_object_array_add(json_get(variant, "options"),
                              json_texts("name", "Size", "value", *line, NULL));
        json_object_array_add(variants, variant);
    }
    json_object_put(variants_choose(query, "Title", variants, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 12);
    g_autoptr(Index) texts = index_lines(lines, shelve_text);
    g_autoptr(Index) products = index_lines(lines, shelve_product);
    g_autofree char *placed =
        places_rename(*lines ?: "", &(struct placing){texts, products, .follows_passage = true});
    g_autoptr(Query) query = query_new(placed, (const Index *[]){texts, products, NULL}, NULL);
    struct wish wish = wish_read(query);
    g_autoptr(Naming) naming = naming_read(query, products, texts, true);
    g_autoptr(GArray) found = ranking_find(&(struct inquiry){
        .query = query, .texts = texts, .products = products, .naming = naming, .wish = &wish});

    for (guint i = 0; i < found->len; i++) {
        const struct candidate *candidate = &g_array_index(found, struct candidate, i);

        g_assert_true(candidate->chance >= 0 && candidate->chance <= 1);
        g_free(excerpt_of(candidate->index, candidate->unit, &(int){40}));
    }
    choose_among_lines(query, lines);
    g_free(grouping_by_likeness((const char *const *)lines, g_strv_length(lines)));

    G_GNUC_UNUSED g_autoptr(GPtrArray) vectors =
        embeddings_parse((const char *)data, size, 1, NULL);
    return 0;
}
