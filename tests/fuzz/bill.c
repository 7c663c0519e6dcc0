/* Any text, as a bill and as a model's answer about it, gives JSON that the database can take. */
#include "intake/bill/answer.h"

static json_object *shortlist(G_GNUC_UNUSED const char *description, G_GNUC_UNUSED void *data)
{
    return json_parse(
        "[{\"id\": 1, \"name\": \"TabPro 12\", \"unit_cost\": 480, \"case_size\": 6},"
        " {\"id\": 2, \"name\": \"Rice\", \"unit\": \"kg\"}, {\"id\": 3, \"name\": \"!\"}]",
        -1, NULL);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    static const struct bill_shop shop = {shortlist};
    g_autofree char *text = g_utf8_make_valid(size ? bytes : "", size);
    g_autoptr(json_object) bill = bill_parse(text, size % 2, &shop);
    g_autoptr(json_object) reread = json_parse(json_dump(bill), -1, NULL);

    g_assert(reread);
    JSON_FOREACH (row, json_get(bill, "rows"))
        g_assert(json_get_double(row, "quantity") >= 0 && json_get_double(row, "unit_cost") >= 0 &&
                 json_get_text(row, "description"));
    json_object_put(answer_parse(text, text, false, &shop, NULL));
    return 0;
}
