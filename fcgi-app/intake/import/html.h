/* Product descriptions are written for web pages, and we answer in text. */
#pragma once

#include <glib.h>

/* Replaces markup by the text that it shows. Text that is not HTML, such as "a < b", is kept. */
void html_to_text(GString *text);

/* Replaces only entities such as &amp;, which WooCommerce leaves in names. */
void html_decode(GString *text);
