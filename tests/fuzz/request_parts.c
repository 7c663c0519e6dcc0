/* The same bytes as a form, as a JSON body and as a customer's words. */
#include <stdint.h>

#include "base/cards.h"
#include "server/fields.h"
#include "server/form.h"

static void check_text(const char *text)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    json_append_string(quoted, text, -1);

    g_autoptr(json_object) again = json_parse(quoted->str, quoted->len, NULL);
    g_assert_cmpstr(json_object_get_string(again), ==, text);

    g_autofree char *masked = cards_mask(text);
    g_assert_true(g_utf8_validate(masked, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct field *fields = FIELDS({"message", FIELD_TEXT, true, 100}, {"id", FIELD_UUID},
                                        {"n", FIELD_NUMBER}, {"rows", FIELD_LIST});
    g_autoptr(GBytes) body = g_bytes_new(data, size);
    g_autoptr(GHashTable) form = form_parse("multipart/form-data; boundary=b", body, NULL);
    g_autoptr(json_object) json = json_parse((const char *)data, size, NULL);

    if (json && fields_check(fields, json, NULL))
        check_text(json_get_text(json, "message"));
    return 0;
}
