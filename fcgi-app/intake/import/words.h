/* The words that files use for statuses and truth. An unknown word gives NULL. */
#pragma once

#include <stdbool.h>

/* One of data.customer_order's statuses. */
const char *order_status(const char *word);

/* "true" or "false". */
const char *truth_value(const char *word);

/* Whether the text is a placeholder, such as "n/a", that stands where nothing is known. */
bool is_placeholder(const char *text);

bool is_web_address(const char *text);

/* Whether the text holds a parcel's number, rather than a remark such as "to follow". */
bool is_tracking_number(const char *text);

/* Whether the text is like 1.23E+11: all that a spreadsheet keeps of a long number. */
bool is_rounded(const char *text);
