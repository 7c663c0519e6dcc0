/* Descriptions, answers and mail are written as HTML, and we work in text. */
#pragma once

#include <glib.h>

/*
 * Replaces markup by the text that it shows: a line for each paragraph, list item or table row.
 * Text that is not HTML, such as "a < b", is kept.
 */
void html_to_text(GString *text);

/* The same, with the address of each link after its words, in brackets. */
void html_to_linked_text(GString *text);

/* Replaces only entities such as &amp;, which WooCommerce leaves in names. */
void html_decode(GString *text);
