#include "clients/bill_ocr.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

static char *text_of_reply(json_object *reply)
{
    static const char *const columns[][2] = {{"product", "product_raw"},
                                             {"quantity", "qty"},
                                             {"rate", "unit_price"},
                                             {"amount", "total"}};
    GString *text = g_string_new(json_get_text(reply, "raw_text"));

    if (text->len == 0)
        g_string_assign(text, json_get_text(reply, "text") ?: "");
    JSON_FOREACH (row, text->len == 0 ? json_get(reply, "rows") : NULL) {
        if (json_object_is_type(row, json_type_string))
            g_string_append(text, json_object_get_string(row));
        for (size_t i = 0; i < G_N_ELEMENTS(columns) && json_object_is_type(row, json_type_object);
             i++)
            g_string_append_printf(text, "%s%s", i ? " | " : "",
                                   json_get_text(row, columns[i][0]) ?: json_get_text(row, columns[i][1]) ?: "[unclear]");
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

char *bill_ocr_ask(Http *http, const char *url, GBytes *file, const char *type, gint64 deadline,
                   GError **error)
{
    g_autofree char *name = g_strconcat("bill.", strchr(type, '/') + 1, NULL);
    const struct http_part parts[] = {
        {"image", .file = file, .file_name = name, .content_type = type}, {0}};
    const struct http_request request = {
        .url = url,
        .parts = parts,
        .follow_redirects = true,
        .timeout_ms = MAX((deadline - g_get_monotonic_time()) / 1000, 1),
    };
    g_autoptr(HttpResponse) response = http_send(http, &request, error);

    if (!response)
        return NULL;
    if (response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "status %d", response->status);

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    g_autofree char *text = text_of_reply(reply);

    return text_is_blank(text) ? fail(error, ERROR_UNAVAILABLE, "no text in its reply")
                               : g_steal_pointer(&text);
}
