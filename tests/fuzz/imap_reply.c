/* Whatever a mail server lists, only the mail that was asked for comes out, in order. */
#include <stdint.h>

#include "clients/imap.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *reply = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(GArray) entries = imap_read_list(reply, 5, 500);
    gint64 last = 5;

    for (guint i = 0; i < entries->len; i++) {
        gint64 uid = g_array_index(entries, struct imap_entry, i).uid;

        g_assert(uid >= last && uid <= 500);
        last = uid;
    }
    return 0;
}
