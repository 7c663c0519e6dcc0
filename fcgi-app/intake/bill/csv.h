/* A bill that was pasted from a CSV file. */
#pragma once

/* The same lines with bars between their fields and no quotes around them; NULL if not CSV. */
char *csv_with_bars(const char *text);
