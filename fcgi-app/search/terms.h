/* The hashes that words are filed under. */
#pragma once

#include <glib.h>

/* Of a word's English stem, so the same for "deliver" and "delivered". */
guint32 term_of(const char *word);

/* Of the word as it is spelt. */
guint32 term_of_spelling(const char *word);

/* Of a whole name or SKU, by its ASCII letters and digits alone. */
guint32 term_of_code(const char *text);

guint32 term_of_bytes(guint32 seed, const void *bytes, size_t length);
