/* The text of an uploaded photo or PDF, page by page. */
#pragma once

#include "intake/scan/tesseract.h"

#define MAX_PDF_PAGES 20
#define MAX_SCANNED_PAGES 4

struct document_reader {
    /* Gives the text of one page, which is a JPEG, PNG or WebP with this media type. */
    char *(*read_page)(GBytes *picture, const char *type, void *data, GError **error);
    void *data;
    ScanJudge *judge;
    gint64 deadline; /* by g_get_monotonic_time() */
};

/* When work on one page that starts now must end. */
gint64 document_page_deadline(gint64 deadline);

/* An upload as it is kept: a HEIC photo becomes a JPEG, and what cannot be read is refused. */
GBytes *document_accept(GBytes *file, GError **error);

/* The media type of an accepted file, or a refusal that says what is wrong with it. */
const char *document_type(GBytes *file, GError **error);

/* The text is empty if the file shows none. A PDF's own text is used if it has any. */
char *document_read(const struct document_reader *reader, GBytes *file, GError **error);
