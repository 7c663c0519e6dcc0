/* From a photo of a page to what tesseract reads best. */
#pragma once

#include "base/error.h"

#define MAX_MEGAPIXELS 64
/* Only a JPEG can be decoded straight to a smaller grey picture. The others take 8 bytes a pixel.
 */
#define MAX_COLOUR_MEGAPIXELS 36

/* The media type of a JPEG, PNG, WebP or TIFF within the limit. Reads only the header. */
const char *picture_check(GBytes *file, GError **error);

/* The pages of a TIFF as JPEGs in GBytes. Of a long file, only the first few are given. */
GPtrArray *picture_pages(GBytes *tiff, gint64 deadline, GError **error);

/*
 * A grey PNM, evenly lit, with level lines of text of a good size, though perhaps upside down.
 * It is empty if the picture shows nothing like text.
 */
GBytes *picture_flatten(GBytes *file, gint64 deadline, GError **error);

/* A flattened picture blurred, scaled, and turned by so many right angles. */
GBytes *picture_vary(GBytes *flat, float scale, bool blurs, int turns);
