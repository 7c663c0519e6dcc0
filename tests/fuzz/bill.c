/* Any text, as a bill and as a model's answer about it, gives JSON that the database can take. */
#include "intake/bill/bill.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? bytes : "", size);
    g_autoptr(json_object) bill = bill_parse(text, true);
    g_autoptr(json_object) reread = json_parse(json_dump(bill), -1, NULL);

    g_assert(reread);
    JSON_FOREACH (row, json_get(bill, "rows"))
        g_assert(json_get_double(row, "quantity") >= 0 && json_get_text(row, "description"));
    json_object_put(bill_from_answer(text, text, NULL));
    return 0;
}
