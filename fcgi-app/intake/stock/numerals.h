/* Numbers as people write and say them. */
#pragma once

#include <glib.h>

/*
 * Reads the digits at `text` and returns where they end; `text` itself if there are none. 1,200
 * is twelve hundred and 1,5 is one and a half; a point is always a decimal point.
 */
const char *numeral_read(const char *text, double *value);

/* How many of these words, from `start`, spell one number in English; 0 if they spell none. */
size_t numeral_read_spelled(const GArray *words, size_t start, double *value);

/* The shortest decimal form, to six places. */
char *numeral_format(double value);
