/* Any text gives rows or a question, never both, and never a negative quantity. */
#include "intake/stock/catalogue.h"
#include "intake/stock/command.h"
#include "intake/stock/gloss.h"

static const char products[] =
    "[{\"name\": \"TabPro 12\", \"category\": \"tablet\", \"specs\": \"256GB, 5G\", \"aliases\": "
    "[\"TAB-P12\"]},"
    " {\"name\": \"ViewMax 27\\\" 4K\", \"category\": \"mouse\", \"case_size\": 6},"
    " {\"name\": \"Salt and Rice, Red\", \"unit\": \"kg\"}, {\"name\": \"7 Up\"}, {\"name\": "
    "\"!\"}]";

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? bytes : "", MIN(size, MAX_COMMAND_CHARS));
    g_autoptr(json_object) shortlist = json_parse(products, -1, NULL);
    g_autoptr(json_object) shop = json_object_new_object();

    json_set(shop, "products", json_object_get(shortlist));
    json_set(shop, "suppliers", json_parse("[\"Wick & Co\"]", -1, NULL));

    g_autoptr(json_object) result = command_parse(text, shop, size % 2 ? "add" : NULL);
    g_autoptr(GPtrArray) catalogue = catalogue_new(shortlist);

    g_assert(!json_get(result, "rows") != !json_get(result, "question"));
    g_assert(g_utf8_validate(json_dump(result), -1, NULL));
    JSON_FOREACH (row, json_get(result, "rows"))
        g_assert(json_get_double(row, "quantity") >= 0);
    json_object_put(gloss_parse(text, text, shop, NULL));
    json_object_put(command_search_terms(text));
    catalogue_match(catalogue, text, &(double){0});
    return 0;
}
