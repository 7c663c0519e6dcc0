/* Whatever a platform sends as an order or a product, and whatever a customer types as an address.
 */
#include <stdint.h>

#include "intake/import/platform.h"
#include "text/postal_parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(json_object) entry = json_parse((const char *)data, size, NULL);
    g_autofree char *text = g_utf8_make_valid((const char *)data, MIN(size, 500));

    json_object_put(platform_order_record(entry));
    json_object_put(platform_product_record(entry));
    json_object_put(postal_split(text, text));
    return 0;
}
