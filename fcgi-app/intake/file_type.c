#include "intake/file_type.h"

#include <stdbool.h>
#include <string.h>

static bool has_magic(GBytes *file, size_t offset, const char *magic)
{
    const void *found = g_bytes_get_region(file, 1, offset, strlen(magic));

    return found && memcmp(found, magic, strlen(magic)) == 0;
}

const char *photo_type(GBytes *file)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } formats[] = {
        {0, "\xFF\xD8\xFF", "image/jpeg"},
        {0, "\x89PNG\r\n\x1A\n", "image/png"},
        {0, "GIF8", "image/gif"},
        {8, "WEBPVP8", "image/webp"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (has_magic(file, formats[i].offset, formats[i].magic))
            return formats[i].type;
    }
    return NULL;
}

const char *file_type(GBytes *file)
{
    return photo_type(file)
               ?: (has_magic(file, 0, "%PDF") ? "application/pdf" : "application/octet-stream");
}
