/* Dates as people write them. The names of months and days come from ICU. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* 1 to 12 for an English month in lower case, whole or short ("sept"); else 0. */
int date_month(const char *word);

/* The same, also in French, German, Spanish, Italian, Portuguese and Dutch. */
int date_month_abroad(const char *word);

/* 1 for "monday" or "mon", up to 7; else 0. */
int date_weekday(const char *word);

/* The two readings of 01/02/2025. One that makes no date is left invalid; most dates have one. */
struct date {
    GDate day_first, month_first;
    bool is_plain; /* a month's name or a leading year shows the order */
    size_t length; /* in bytes; 0 if there is no date */
};

/* The date with day, month and year at the start of the text: 2025-01-31, 31.1.25, Jan 31st, 2025.
 */
struct date date_read(const char *text);

/* The first date in the text that is not part of a longer code, or NULL. */
const char *date_find(const char *text, struct date *date);
