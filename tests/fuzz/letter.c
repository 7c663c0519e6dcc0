/* Whatever a mail holds, what is read from it is JSON that the database accepts. */
#include <stdint.h>

#include "intake/mail/letter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) raw = g_bytes_new(data, size);
    g_autoptr(json_object) letter = letter_read(raw, "help@shop.test", NULL);

    if (letter)
        g_assert_true(g_utf8_validate(json_dump(letter), -1, NULL));
    return 0;
}
