/* What a file is follows from its bytes, never from its name or stated type. */
#pragma once

#include <glib.h>

/* The media type of a picture in a format that cannot carry a script, so no SVG; or NULL. */
const char *photo_type(GBytes *file);

/* That, or PDF's type, or else application/octet-stream. */
const char *file_type(GBytes *file);
