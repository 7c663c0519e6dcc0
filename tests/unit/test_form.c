#include <string.h>

#include "server/form.h"

#define TYPE "multipart/form-data; boundary=----edge"

/* The bytes are drawn from those that could be mistaken for framing. */
static void test_any_bytes_survive(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) file = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 0, round % 10 ? 12 : 9000); n > 0; n--)
            g_string_append_c(file, "\r\n-\0\xff e"[g_rand_int_range(random, 0, 7)]);

        g_autoptr(GString) text =
            g_string_new("------edge\r\nContent-Disposition: form-data; name=\"image\"; "
                         "filename=\"bill é.jpg\"\r\nContent-Type: image/jpeg\r\n\r\n");
        g_string_append(g_string_append_len(text, file->str, file->len), "\r\n------edge--\r\n");

        g_autoptr(GBytes) body = g_bytes_new(text->str, text->len);
        g_autoptr(GHashTable) form = form_parse(TYPE, body, NULL);
        const struct upload *upload = g_hash_table_lookup(form, "image");
        g_assert_cmpmem(g_bytes_get_data(upload->bytes, NULL), g_bytes_get_size(upload->bytes),
                        file->str, file->len);
        g_assert_cmpstr(upload->file_name, ==, "bill é.jpg");
    }
}

static void test_other_bodies_are_refused(void)
{
    g_autoptr(GBytes) body = g_bytes_new_static("{}", 2);
    g_autoptr(GError) wrong_type = NULL, no_parts = NULL;

    g_assert_null(form_parse("application/json", body, &wrong_type));
    g_assert_error(wrong_type, SHOPDESK_ERROR, ERROR_UNSUPPORTED);
    g_assert_null(form_parse(TYPE, body, &no_parts));
    g_assert_error(no_parts, SHOPDESK_ERROR, ERROR_INVALID);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/form/any-bytes-survive", test_any_bytes_survive);
    g_test_add_func("/form/other-bodies-are-refused", test_other_bodies_are_refused);
    return g_test_run();
}
