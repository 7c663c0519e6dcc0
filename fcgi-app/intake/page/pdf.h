/* A PDF's text, from the XML in which poppler's pdftohtml describes it. */
#pragma once

#include "base/error.h"

#define MAX_PAGES_OF_PDF 200

/* As HTML, without its running heads and page numbers. */
char *pdf_to_html(GBytes *xml, GError **error);
