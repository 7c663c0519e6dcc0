/* The OCR service at MODAL_RECEIPT_ENDPOINT. */
#pragma once

#include "clients/http.h"

/* The text of a picture with this media type. `deadline` is by g_get_monotonic_time(). */
char *bill_ocr_ask(Http *http, const char *url, GBytes *file, const char *type, gint64 deadline,
                   GError **error);
