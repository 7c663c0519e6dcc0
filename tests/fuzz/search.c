/* Any text can be an entry, a query, a question to group, or an embeddings server's reply. */
#include <stdint.h>

#include "clients/embeddings.h"
#include "search/faq_index.h"
#include "search/grouping.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 20);
    g_autoptr(json_object) entries = json_object_new_array();

    for (char **line = lines; *line && line[1]; line++)
        json_object_array_add(entries, json_texts("question", *line, "embedding", *line, NULL));

    g_autoptr(FaqIndex) index = faq_index_new(entries);
    g_autoptr(GPtrArray) vectors = embeddings_parse((const char *)data, size, 1, NULL);
    g_autoptr(json_object) found =
        faq_index_search(index, text, vectors ? vectors->pdata[0] : NULL, 3);

    JSON_FOREACH (result, json_get(found, "results"))
        g_assert_cmpfloat(json_get_double(result, "score"), >, 0);
    g_free(grouping_by_likeness((const char *const *)lines, g_strv_length(lines)));
    return 0;
}
