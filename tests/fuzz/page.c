/* Any bytes, read as each format of page: a refusal with a cause, or blocks of valid text. */
#include <stdint.h>

#include "intake/page/page.h"
#include "intake/page/sitemap.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) content = g_bytes_new(data, size);
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    page_format_of(content, NULL, "page");
    for (enum page_format format = PAGE_HTML; format <= PAGE_PDF; format++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_object) reading = page_read(format, content, NULL, &error);

        g_assert(reading ? g_utf8_validate(json_dump(reading), -1, NULL) : error_is_refusal(error));
    }
    sitemap_read(content, listed, listed, NULL);
    for (guint i = 0; i < listed->len; i++)
        g_free(address_resolve("https://shop.example/", listed->pdata[i], NULL));
    return 0;
}
