/* Bytes into text. */
#pragma once

#include <glib.h>

/* iconv's name for the encoding that a byte-order mark names, or NULL if there is none. */
const char *encoding_of_mark(const char *bytes, size_t length);

/*
 * The text in UTF-8, from the encoding of its byte-order mark, or else `charset`, or else UTF-8.
 * NULL if it is not text in that encoding.
 */
char *encoding_decode(GBytes *content, const char *charset);
