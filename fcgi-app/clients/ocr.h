/* The text of a photo or a PDF, by tesseract and poppler or by a remote service. */
#pragma once

#include "clients/http.h"

#define MAX_PDF_PAGES 20
#define MAX_SCANNED_PAGES 4

struct ocr {
    Http *http;
    const char *endpoint; /* MODAL_RECEIPT_ENDPOINT, or NULL for tesseract alone */
    gint64 deadline;      /* by g_get_monotonic_time() */

    /* How good a reading is, from 0 to OCR_CERTAIN. Short of that, a page is read again. */
    int (*judge)(const char *text);

    GString *account; /* is told what did the reading, and what failed */
};
#define OCR_CERTAIN 3

/* The file's media type, or a refusal that says what is wrong with it. */
const char *ocr_check(GBytes *file, GError **error);

/* The text is empty if the file shows none. */
char *ocr_read(const struct ocr *ocr, GBytes *file, GError **error);
