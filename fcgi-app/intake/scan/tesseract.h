/* The text of a photographed page, by tesseract. */
#pragma once

#include "base/error.h"

/* How good a reading is, from 0 to SCAN_CERTAIN. Short of that, a page is read again. */
typedef int ScanJudge(const char *text);
#define SCAN_CERTAIN 4

/*
 * The words keep their places on the page, as spaces between them. The text is empty if the picture
 * shows none. `deadline` is by g_get_monotonic_time().
 */
char *tesseract_read(GBytes *file, ScanJudge *judge, gint64 deadline, GError **error);
